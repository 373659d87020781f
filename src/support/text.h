// Growable byte strings, and small questions about C strings.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Zero-initialize. After any append, `data` is followed by a NUL; it may also hold NULs.
struct text {
  char *data;
  size_t length;
  size_t capacity;
};

void text_append(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *string);
__attribute__((format(printf, 2, 3))) void text_format(struct text *text, const char *format, ...);
// Lengthens the text by `length` bytes for the caller to fill, and returns the first.
char *text_extend(struct text *text, size_t length);
void text_truncate(struct text *text, size_t length);
// Hands over the bytes, never NULL, and leaves the text empty.
char *text_take(struct text *text);
void text_free(struct text *text);

bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
// What follows `prefix`, or NULL if the string does not start with it.
const char *after_prefix(const char *string, const char *prefix);

// FNV-1a. Failure ids are made from it, so it must never change.
uint64_t hash_bytes(const void *bytes, size_t length);
