// Allocation that ends the program when memory runs out, variables that are freed with their block,
// and growable arrays.
#pragma once

#include <stdarg.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Compares two numbers, and yields -1, 0 or 1, as qsort() expects.
#define COMPARE(one, other) (((one) > (other)) - ((one) < (other)))

// A local variable with one of these attributes is freed when its block ends. FREED calls free() on
// the variable, and FREED_BY() calls the function with the variable's address.
#define FREED FREED_BY(free_pointer_at)
#define FREED_BY(function) __attribute__((cleanup(function)))

static inline void free_pointer_at(void *variable) {
  free(*(void **)variable);
}

static inline void replace_string(char **variable, char *fresh) {
  free(*variable);
  *variable = fresh;
}

// The type of a growable array. Zero-initialize the array, and free() its items.
#define ARRAY(type) \
  struct {          \
    type *items;    \
    size_t count;   \
  }
// This attribute frees the `items` of a local array when its block ends. It also suits a structure
// whose first member is such a pointer.
#define FREED_ITEMS FREED_BY(free_pointer_at)
#define ARRAY_PUSH(array, ...)                                                        \
  do {                                                                                \
    (array).items = memory_grow((array).items, (array).count, sizeof *(array).items); \
    (array).items[(array).count] = (__VA_ARGS__);                                     \
    (array).count++;                                                                  \
  } while (0)

// Calls `free_item` with the address of each item, and then frees the array.
#define ARRAY_FREE(array, free_item)              \
  do {                                            \
    while ((array).count)                         \
      free_item(&(array).items[--(array).count]); \
    free((array).items);                          \
    (array).items = NULL;                         \
  } while (0)
// Loops over an array. `name` points at each item in turn.
#define FOR_ITEMS(name, array)                             \
  for (__typeof__(*(array).items) *(name) = (array).items; \
       (name) && (name) < (array).items + (array).count; (name)++)

// Drops the items for which the condition is false. In the condition, `name` points at the item.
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
// Formats the arguments of the enclosing variadic function into a new variable `name`, which is
// freed when its block ends.
#define FORMATTED(name, format)                     \
  va_list arguments;                                \
  va_start(arguments, format);                      \
  FREED char *(name) = xvformat(format, arguments); \
  va_end(arguments)
// Makes room for the item at index `count`. No capacity is stored, because the capacity is always
// the next power of two.
__attribute__((returns_nonnull)) void *memory_grow(void *items, size_t count, size_t item_size);

// Returns `allocation`, or ends the program if it is NULL.
__attribute__((returns_nonnull)) void *memory_require(void *allocation);
