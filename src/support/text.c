#include "support/text.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

char *text_extend(struct text *text, size_t length) {
  size_t needed = text->length + length + 1;
  if (!text->data || needed > text->capacity) {
    text->capacity = needed > 2 * text->capacity ? needed : 2 * text->capacity;
    text->data = xrealloc(text->data, text->capacity);
  }
  char *added = text->data + text->length;
  text->length += length;
  text->data[text->length] = '\0';
  return added;
}

void text_append(struct text *text, const char *bytes, size_t length) {
  char *added = text_extend(text, length);
  if (length)
    memcpy(added, bytes, length);
}

void text_add(struct text *text, const char *string) {
  text_append(text, string, strlen(string));
}

void text_format(struct text *text, const char *format, ...) {
  FORMATTED(piece, format);
  text_add(text, piece);
}

void text_truncate(struct text *text, size_t length) {
  if (length < text->length) {
    text->length = length;
    text->data[length] = '\0';
  }
}

char *text_take(struct text *text) {
  char *data = text->data ? text->data : xstrdup("");
  *text = (struct text){0};
  return data;
}

void text_free(struct text *text) {
  free(text->data);
  *text = (struct text){0};
}

bool ends_with(const char *string, const char *suffix) {
  size_t length = strlen(string), tail = strlen(suffix);
  return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool starts_with_one_of(const char *string, const char *const *prefixes, size_t count) {
  while (count && !starts_with(string, prefixes[count - 1]))
    count--;
  return count;
}

bool contains_one_of(const char *string, const char *const *parts, size_t count) {
  while (count && !strstr(string, parts[count - 1]))
    count--;
  return count;
}

bool matches_one_of(const char *const *patterns, size_t count, const char *string) {
  while (count && fnmatch(patterns[count - 1], string, 0) != 0)
    count--;
  return count;
}

size_t colour_code_length(const char *string) {
  size_t length = starts_with(string, "\033[") ? 2 + strspn(string + 2, "0123456789;") : 0;
  return length && strchr("mK", string[length]) && string[length] ? length + 1 : 0;
}

uint64_t hash_bytes(const void *bytes, size_t length) {
  const unsigned char *byte = bytes;
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ byte[i]) * 0x100000001b3U;
  return hash;
}

uint64_t hash_string(const char *string) {
  return hash_bytes(string, strlen(string));
}

struct text text_copy(const struct text *text) {
  struct text copy = {0};
  text_append(&copy, text->data, text->length);
  return copy;
}

void text_append_bounded(struct text *text, const char *bytes, size_t length, size_t limit) {
  if (text->length + length > limit) {
    size_t head = limit / 2, tail = limit / 8;
    memmove(text->data + head, text->data + text->length - tail, tail);
    text_truncate(text, head + tail);
  }
  text_append(text, bytes, length);
}
