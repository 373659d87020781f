// Orders the failures of a command, so that the one that has made the command fail comes first. A
// build tolerates some failures, such as those of a configure script's probes.
#pragma once

#include "input/input.h"

struct inputs {
  struct input *items;
  size_t count;
};

// Sorts failures that are in the order in which they happened. `error_lines` are those of the
// command's output, and are empty if that could not be read. A failure that shows the same as an
// earlier one is dropped.
void failures_rank(struct inputs *failures, const struct list *error_lines);
void inputs_free(struct inputs *inputs);
