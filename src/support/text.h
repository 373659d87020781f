// Growable byte strings, and small helpers for C strings.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/memory.h"

#define DIGITS "0123456789"
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS

// Zero-initialize a text. After any append, `data` ends with a NUL that `length` does not count.
// The bytes may also hold NULs of their own.
struct text {
  char *data;
  size_t length;
  size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
// Appends the bytes, and drops the middle of the text if it would exceed the limit. A compiler's
// first error is near the start of its output, and a crash is at the end. `length` must be much
// smaller than the limit.
void text_append_bounded(struct text *text, const char *bytes, size_t length, size_t limit);
void text_add(struct text *text, const char *string);
__attribute__((format(printf, 2, 3))) void text_format(struct text *text, const char *format, ...);
// Lengthens the text by `length` bytes for the caller to fill, and returns the address of those
// bytes.
char *text_extend(struct text *text, size_t length);
struct text text_copy(const struct text *text);
void text_truncate(struct text *text, size_t length);
// Returns the bytes for the caller to free, and leaves the text empty. The result is never NULL.
char *text_take(struct text *text);
void text_free(struct text *text);

bool ends_with(const char *string, const char *suffix);
// Returns what follows `prefix`, or NULL if the string does not start with the prefix.
static inline const char *after_prefix(const char *string, const char *prefix) {
  for (; *prefix; string++, prefix++)
    if (*string != *prefix)
      return NULL;
  return string;
}

static inline bool starts_with(const char *string, const char *prefix) {
  return after_prefix(string, prefix) != NULL;
}

// These functions test a string against each entry of a table. Patterns are shell patterns, as
// fnmatch() reads them.
bool starts_with_one_of(const char *string, const char *const *prefixes, size_t count);
bool contains_one_of(const char *string, const char *const *parts, size_t count);
bool matches_one_of(const char *const *patterns, size_t count, const char *string);
#define STARTS_WITH_ANY(string, table) starts_with_one_of(string, table, COUNT_OF(table))
#define CONTAINS_ANY(string, table) contains_one_of(string, table, COUNT_OF(table))
#define MATCHES_ANY(patterns, string) matches_one_of(patterns, COUNT_OF(patterns), string)

// Returns the length of the terminal colour code at the start of the string, or 0 if there is none.
size_t colour_code_length(const char *string);
// Returns the FNV-1a hash of the bytes. Failure ids are made from this hash, so it must never
// change.
uint64_t hash_bytes(const void *bytes, size_t length);
uint64_t hash_string(const char *string);
