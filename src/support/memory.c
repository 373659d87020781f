#include "support/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void *memory_require(void *allocation) {
  if (!allocation) {
    fputs("amdgpu-reduce: out of memory\n", stderr);
    _exit(3);
  }
  return allocation;
}

void *xcalloc(size_t count, size_t size) {
  return memory_require(calloc(count ? count : 1, size));
}

void *xrealloc(void *old, size_t size) {
  return memory_require(realloc(old, size ? size : 1));
}

char *xstrdup(const char *string) {
  return memory_require(strdup(string));
}

char *xstrndup(const char *string, size_t length) {
  return memory_require(strndup(string, length));
}

char *xformat(const char *format, ...) {
  char *result = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&result, format, arguments);
  va_end(arguments);
  return memory_require(length < 0 ? NULL : result);
}

void *memory_grow(void *items, size_t count, size_t item_size) {
  if (items && (count & (count - 1)) != 0)
    return items;
  return xrealloc(items, (count ? 2 * count : 1) * item_size);
}
