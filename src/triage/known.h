// --known: the failures of an earlier summary.
#pragma once

#include "support/list.h"

#include <jansson.h>

enum { SUMMARY_VERSION = 1 };

struct known_failure {
  char *id;
  char *signature_id; // NULL if the file gives only an id
  struct list operations;
};

struct known {
  struct known_failure *items;
  size_t count;
};

bool known_load(const char *path, struct known *known, char **error);
// NULL if it is not listed.
const struct known_failure *known_find(const struct known *known, const char *id);
// Whether some failure has this id, or a weak signature of this id.
bool known_has_signature(const struct known *known, const char *id);
void known_free(struct known *known);

// Ids name folders, so one that was read from a file is checked.
bool id_is_valid(const char *id);
// The strings of a JSON array; anything else has none.
struct list list_of_json(const json_t *array);
