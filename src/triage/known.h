// Reads the file of --known, an earlier summary.json whose failures do not count as new.
#pragma once

#include "support/list.h"

#include <jansson.h>

enum { SUMMARY_VERSION = 1 };

struct known_failure {
  char *id;
  char *signature_id; // This is NULL if the file gives only an id.
  struct list operations, places, inputs;
  char *title, *cause; // Either is NULL if the file does not give it.
};

struct known {
  struct known_failure *items;
  size_t count;
};

bool known_load(const char *path, struct known *known, char **error);
// Returns the known failure with this id, or NULL if none is listed.
const struct known_failure *known_find(const struct known *known, const char *id);
// Whether some known failure has this id, either as its own or as that of its signature.
bool known_has_signature(const struct known *known, const char *id);
// Whether the known failure lists an input with this file's name, in any folder, or lists no
// inputs.
bool known_covers_input(const struct known_failure *known, const char *path);
void known_free(struct known *known);

// Whether the id is 12 hexadecimal digits. Ids name folders, so every id that is read from a file
// must be checked.
bool id_is_valid(const char *id);
// Returns the strings of a JSON array. The list is empty for any other value.
struct list list_of_json(const json_t *array);
// Returns a copy of a member of a JSON object, or NULL if that is no string.
char *string_of_json(const json_t *object, const char *key);
