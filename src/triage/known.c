#include "triage/known.h"

#include "support/error.h"

#include <string.h>

bool id_is_valid(const char *id) {
  enum { ID_DIGITS = 12 };
  return id && strspn(id, "0123456789abcdef") == ID_DIGITS && !id[ID_DIGITS];
}

struct list list_of_json(const json_t *array) {
  struct list list = {0};
  for (size_t i = 0; i < json_array_size(array); i++)
    if (json_is_string(json_array_get(array, i)))
      list_add(&list, json_string_value(json_array_get(array, i)));
  return list;
}

char *string_of_json(const json_t *object, const char *key) {
  const char *string = json_string_value(json_object_get(object, key));
  return string ? xstrdup(string) : NULL;
}

// Copies the failures of a parsed summary.json into `known`. Only "id" is required of each, so
// users can write such a file by hand.
static bool take_summary(const char *path, const json_t *summary, struct known *known,
                         char **error) {
  const json_t *failures = json_object_get(summary, "failures");
  if (json_integer_value(json_object_get(summary, "version")) > SUMMARY_VERSION)
    return FAIL(error, "--known: %s is from a later release of amdgpu-reduce", path);
  if (!json_is_array(failures))
    return FAIL(error, "--known: %s has no list of \"failures\"; give a triage's summary.json",
                path);
  for (size_t i = 0; i < json_array_size(failures); i++) {
    const json_t *failure = json_array_get(failures, i);
    const char *id = json_string_value(json_object_get(failure, "id")),
               *signature_id = json_string_value(json_object_get(failure, "signature_id"));
    if (!id_is_valid(id))
      return FAIL(error, "--known: failure %zu of %s has no \"id\" of 12 hexadecimal digits", i + 1,
                  path);
    ARRAY_PUSH(*known, (struct known_failure){
                           xstrdup(id), signature_id ? xstrdup(signature_id) : NULL,
                           list_of_json(json_object_get(failure, "operations")),
                           list_of_json(json_object_get(failure, "places")),
                           list_of_json(json_object_get(failure, "inputs")),
                           string_of_json(failure, "title"), string_of_json(failure, "cause")});
  }
  return true;
}

bool known_load(const char *path, struct known *known, char **error) {
  *known = (struct known){0};
  FILE *file = fopen(path, "re");
  if (!file)
    return FAIL_ERRNO(error, "--known: cannot read %s", path);
  json_error_t problem;
  json_t *summary = json_loadf(file, 0, &problem);
  fclose(file);
  bool ok = summary ? take_summary(path, summary, known, error)
                    : FAIL(error, "--known: %s is not JSON: line %d: %s", path, problem.line,
                           problem.text);
  json_decref(summary);
  return ok;
}

const struct known_failure *known_find(const struct known *known, const char *id) {
  for (size_t i = 0; i < known->count; i++)
    if (strcmp(known->items[i].id, id) == 0)
      return &known->items[i];
  return NULL;
}

bool known_has_signature(const struct known *known, const char *id) {
  for (size_t i = 0; i < known->count; i++)
    if (known->items[i].signature_id && strcmp(known->items[i].signature_id, id) == 0)
      return true;
  return known_find(known, id);
}

bool known_covers_input(const struct known_failure *known, const char *path) {
  FOR_ITEMS(input, known->inputs)
    if (strcmp(basename(*input), basename(path)) == 0)
      return true;
  return !known->inputs.count;
}

void known_free(struct known *known) {
  for (size_t i = 0; i < known->count; i++) {
    free(known->items[i].id);
    free(known->items[i].signature_id);
    free(known->items[i].title);
    free(known->items[i].cause);
    list_free(&known->items[i].operations);
    list_free(&known->items[i].places);
    list_free(&known->items[i].inputs);
  }
  free(known->items);
}
