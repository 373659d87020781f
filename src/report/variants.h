// What triggers a failure: which modules that differ from the result in one property compile, and
// which fail too.
#pragma once

#include "report/shortest_command.h"

#include <jansson.h>

struct variant {
  char *property, *from, *to;
  enum outcome outcome; // failures of one kind count as the same, even if their types differ
  struct testcase testcase;
};

struct variants {
  struct variant *items;
  size_t count;
};

struct variants variants_find(const struct shortest_command *shortest);
// A Markdown list with one line for each property; empty if nothing could be changed.
char *variants_markdown(const struct variants *variants);
json_t *variants_json(const struct variants *variants);
void variants_free(struct variants *variants);
