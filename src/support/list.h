// A list of owned strings.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Zero-initialize a list. Once the list is not empty, `items` ends with NULL and can serve as an
// argument vector.
struct list {
  char **items;
  size_t count;
};

void list_add(struct list *list, const char *string);
// Adds the string, and takes ownership of it.
void list_adopt(struct list *list, char *string);
// Takes ownership of the string, and adds it unless the list has an equal string. Returns whether
// the string was added.
bool list_adopt_once(struct list *list, char *string);
void list_add_all(struct list *list, const struct list *more);
// Splits the string at any of the separator characters, and adds the pieces that are not empty.
void list_add_split(struct list *list, const char *string, const char *separators);
struct list list_split(const char *string, const char *separators);
void list_remove(struct list *list, size_t index);
bool list_contains(const struct list *list, const char *string);
bool lists_equal(const struct list *one, const struct list *other);
void list_sort(struct list *list);
char *list_join(const struct list *list, const char *separator);
void list_free(struct list *list);
