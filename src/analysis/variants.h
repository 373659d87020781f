// Finds out what triggers a failure. A variant is a module that differs from the result in one
// property, and each variant is tested to see whether it compiles or fails too. The variants that
// compile explain the failure, and those with the same bug become further functions of the lit
// test.
#pragma once

#include "analysis/shortest_command.h"

struct variant {
  char *property, *from, *to;
  enum outcome outcome; // Failures of one kind count as OUTCOME_SAME, even if their types differ.
  struct testcase testcase; // This has the module, for the lit test.
};

struct variants {
  struct variant *items;
  size_t count;
};

struct variants variants_find(const struct shortest_command *shortest);
bool variants_change_same_thing(const struct variant *one, const struct variant *other);
// Returns the variant with the smallest change among those that change the same thing as `like`,
// and with the same outcome.
const struct variant *variants_nearest(const struct variants *variants, const struct variant *like);
void variants_free(struct variants *variants);
