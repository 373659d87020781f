// Allocation that ends the program when memory runs out, free(), and growable arrays.
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// -1, 0 or 1, as qsort() wants it.
#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

// On a local variable: it is freed when its block ends, by free() or by the function.
#define FREED FREED_BY(free_pointer_at)
#define FREED_BY(function) __attribute__((cleanup(function)))

static inline void free_pointer_at(void *variable) {
  free(*(void **)variable);
}

static inline void replace_string(char **variable, char *fresh) {
  free(*variable);
  *variable = fresh;
}

// An array that grows; zero-initialize it, and free() its items.
#define ARRAY(type) \
  struct {          \
    type *items;    \
    size_t count;   \
  }
// On a local array, or a structure that starts as one: its items are freed with its block.
#define FREED_ITEMS FREED_BY(free_pointer_at)
#define ARRAY_PUSH(array, ...)                                                        \
  do {                                                                                \
    (array).items = memory_grow((array).items, (array).count, sizeof *(array).items); \
    (array).items[(array).count] = (__VA_ARGS__);                                     \
    (array).count++;                                                                  \
  } while (0)

// `free_item` takes the address of each.
#define ARRAY_FREE(array, free_item)              \
  do {                                            \
    while ((array).count)                         \
      free_item(&(array).items[--(array).count]); \
    free((array).items);                          \
    (array).items = NULL;                         \
  } while (0)
// `name` points at each item in turn.
#define FOR_ITEMS(name, array)                             \
  for (__typeof__(*(array).items) *(name) = (array).items; \
       (name) && (name) < (array).items + (array).count; (name)++)

// Drops the items for which the condition on `name`, which points at each in turn, is false.
#define ARRAY_KEEP(name, array, condition)     \
  do {                                         \
    size_t kept_count = 0;                     \
    FOR_ITEMS(name, array)                     \
      if (condition)                           \
        (array).items[kept_count++] = *(name); \
    (array).count = kept_count;                \
  } while (0)

#define ARRAY_SORT(array, compare) \
  ((array).count ? qsort((array).items, (array).count, sizeof *(array).items, compare) : (void)0)

__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xrealloc(void *old, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *string);
__attribute__((returns_nonnull)) char *xstrndup(const char *string, size_t length);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *xformat(const char *format, ...);

__attribute__((returns_nonnull, format(printf, 1, 0))) char *xvformat(const char *format,
                                                                      va_list arguments);
// In a variadic function: declares `name`, the formatted text, which is freed with its block.
#define FORMATTED(name, format)                     \
  va_list arguments;                                \
  va_start(arguments, format);                      \
  FREED char *(name) = xvformat(format, arguments); \
  va_end(arguments)
// Makes room for item number `count`. The capacity is implied: the next power of two.
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t count, size_t item_size);

// Returns `allocation`, or ends the program if it is NULL.
__attribute__((returns_nonnull)) void *memory_require(void *allocation);
