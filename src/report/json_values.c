#include "report/json_values.h"

#include "support/memory.h"
#include "support/printable.h"

#include <math.h>

json_t *json_of_bytes(const char *bytes) {
  json_t *string = json_string(bytes); // JSON can hold any valid UTF-8 as it is.
  FREED char *safe = string ? NULL : printable(bytes);
  return string ? string : json_string(safe);
}

json_t *json_of_list(const struct list *list) {
  json_t *array = json_array();
  for (size_t i = 0; i < list->count; i++)
    json_array_append_new(array, json_of_bytes(list->items[i]));
  return array;
}

json_t *json_of_command(const struct command *command) {
  json_t *words = json_of_list(&command->flags);
  json_array_insert_new(words, 0, json_string(command_tool(command)));
  return words;
}

double json_rounded(double number) {
  return round(number * 1e4) / 1e4;
}
