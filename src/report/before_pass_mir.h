// A failure after instruction selection, as the test of one machine pass.
#pragma once

#include "report/shortest_command.h"

struct mir {
  char *pass; // as -run-pass takes it
  char *text; // with its RUN line
};

// Both are NULL unless the real llc fails in the same way under that line.
struct mir mir_take(const struct shortest_command *shortest);
void mir_free(struct mir *mir);
