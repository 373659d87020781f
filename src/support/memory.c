#include "support/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *memory_require(void *allocation) {
  if (!allocation) {
    fputs("amdgpu-reduce: out of memory\n", stderr);
    // The status 3 says that the tool itself has failed.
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

char *xvformat(const char *format, va_list arguments) {
  char *result = NULL;
  return memory_require(vasprintf(&result, format, arguments) < 0 ? NULL : result);
}

char *xformat(const char *format, ...) {
  FORMATTED(result, format);
  return xstrdup(result);
}

void *memory_grow(void *items, size_t count, size_t item_size) {
  // The array is full only when `count` is a power of two.
  if (items && (count & (count - 1)) != 0)
    return items;
  return xrealloc(items, (count ? 2 * count : 1) * item_size);
}
