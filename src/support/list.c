#include "support/list.h"

#include "support/text.h"

#include <string.h>

void list_adopt(struct list *list, char *string) {
  list->items = memory_grow(list->items, list->count + 1, sizeof *list->items);
  list->items[list->count++] = string;
  list->items[list->count] = NULL;
}

void list_add(struct list *list, const char *string) {
  list_adopt(list, xstrdup(string));
}

void list_add_all(struct list *list, const struct list *more) {
  for (size_t i = 0; i < more->count; i++)
    list_add(list, more->items[i]);
}

void list_add_split(struct list *list, const char *string, const char *separators) {
  for (string += strspn(string, separators); *string; string += strspn(string, separators)) {
    size_t length = strcspn(string, separators);
    list_adopt(list, xstrndup(string, length));
    string += length;
  }
}

struct list list_split(const char *string, const char *separators) {
  struct list pieces = {0};
  list_add_split(&pieces, string, separators);
  return pieces;
}

void list_remove(struct list *list, size_t index) {
  free(list->items[index]);
  memmove(&list->items[index], &list->items[index + 1], (list->count - index) * sizeof(char *));
  list->count--;
}

bool list_contains(const struct list *list, const char *string) {
  for (size_t i = 0; i < list->count; i++)
    if (strcmp(list->items[i], string) == 0)
      return true;
  return false;
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

void list_sort(struct list *list) {
  ARRAY_SORT(*list, compare_strings);
}

char *list_join(const struct list *list, const char *separator) {
  struct text joined = {0};
  for (size_t i = 0; i < list->count; i++)
    text_format(&joined, "%s%s", i ? separator : "", list->items[i]);
  return text_take(&joined);
}

void list_free(struct list *list) {
  for (size_t i = 0; i < list->count; i++)
    free(list->items[i]);
  free(list->items);
  *list = (struct list){0};
}

bool list_adopt_once(struct list *list, char *string) {
  bool is_new = !list_contains(list, string);
  if (is_new)
    list_adopt(list, string);
  else
    free(string);
  return is_new;
}

bool lists_equal(const struct list *one, const struct list *other) {
  for (size_t i = 0; one->count == other->count && i < one->count; i++)
    if (strcmp(one->items[i], other->items[i]) != 0)
      return false;
  return one->count == other->count;
}
