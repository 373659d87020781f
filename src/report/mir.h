// A failure after instruction selection, as the test of one machine pass.
#pragma once

#include "report/recipe.h"

struct mir {
  char *pass; // as -run-pass takes it
  char *text; // with its RUN line
};

// Both are NULL unless the real llc fails in the same way under that line.
struct mir mir_take(const struct recipe *recipe);
void mir_free(struct mir *mir);
