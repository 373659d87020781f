// A list of owned strings.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Zero-initialize. Once not empty, `items` ends with NULL and serves as an argument vector.
struct list {
  char **items;
  size_t count;
};

void list_add(struct list *list, const char *string);
// Takes ownership of the string.
void list_adopt(struct list *list, char *string);
// Takes the string. False if the list had it already.
bool list_adopt_once(struct list *list, char *string);
void list_add_all(struct list *list, const struct list *more);
// Adds the non-empty pieces between any of the separators.
void list_add_split(struct list *list, const char *string, const char *separators);
struct list list_split(const char *string, const char *separators);
void list_remove(struct list *list, size_t index);
bool list_contains(const struct list *list, const char *string);
bool lists_equal(const struct list *one, const struct list *other);
void list_sort(struct list *list);
char *list_join(const struct list *list, const char *separator);
void list_free(struct list *list);
