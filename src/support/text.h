// Growable byte strings, and small questions about C strings.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "support/memory.h"

// Zero-initialize. After any append, `data` is followed by a NUL; it may also hold NULs.
struct text {
  char *data;
  size_t length;
  size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
// A flood loses its middle: the first error is near the start, and a crash at the end. `length`
// must be small beside the limit.
void text_append_bounded(struct text *text, const char *bytes, size_t length, size_t limit);
void text_add(struct text *text, const char *string);
__attribute__((format(printf, 2, 3))) void text_format(struct text *text, const char *format, ...);
// Lengthens the text by `length` bytes for the caller to fill, and returns the first.
char *text_extend(struct text *text, size_t length);
struct text text_copy(const struct text *text);
void text_truncate(struct text *text, size_t length);
// Hands over the bytes, never NULL, and leaves the text empty.
char *text_take(struct text *text);
void text_free(struct text *text);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// What follows `prefix`, or NULL if the string does not start with it.
const char *after_prefix(const char *string, const char *prefix);

// Questions to a table of strings. Patterns are the shell's, as fnmatch() reads them.
bool starts_with_one_of(const char *string, const char *const *prefixes, size_t count);
bool contains_one_of(const char *string, const char *const *parts, size_t count);
bool matches_one_of(const char *const *patterns, size_t count, const char *string);
#define STARTS_WITH_ANY(string, table) starts_with_one_of(string, table, COUNT_OF(table))
#define CONTAINS_ANY(string, table) contains_one_of(string, table, COUNT_OF(table))
#define MATCHES_ANY(patterns, string) matches_one_of(patterns, COUNT_OF(patterns), string)

// The length of the terminal's code for a colour that the string starts with, or 0.
size_t colour_code_length(const char *string);
// FNV-1a. Failure ids are made from it, so it must never change.
uint64_t hash_bytes(const void *bytes, size_t length);
uint64_t hash_string(const char *string);
