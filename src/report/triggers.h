// What triggers a failure: which modules that differ from the result in one property compile, and
// which fail too.
#pragma once

#include "report/recipe.h"

#include <jansson.h>

struct neighbour {
  char *property, *from, *to;
  enum outcome outcome; // the same means the same kind of failure here, whatever its types
  struct specimen specimen;
};

struct triggers {
  struct neighbour *items;
  size_t count;
};

struct triggers triggers_find(const struct recipe *recipe);
// A Markdown list with one line for each property; empty if nothing could be changed.
char *triggers_markdown(const struct triggers *triggers);
json_t *triggers_json(const struct triggers *triggers);
void triggers_free(struct triggers *triggers);
