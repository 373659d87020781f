// Ends a reduction with what the user will ask next: where in the source the failure is, whether
// the program or the compiler is at fault, and what else experiments show.
#pragma once

#include "cli/input_run.h"
#include "pipeline/insight.h"

struct next_steps {
  struct list evidence; // The lines that the result brings with it.
  struct insight insight;
  // The name of the failing function, or "". It is borrowed from the test case `start`. The name is
  // NULL if no steps were worked out.
  const char *function;
};

// Works out as much about the reduction of `start` as will be shown or written. The run's facts
// then point into `steps`.
void next_steps_find(struct input_run *run, const struct testcase *start,
                     const struct reduction *reduction, struct next_steps *steps);
void next_steps_print(const struct input_run *run, const struct next_steps *steps);
void next_steps_free(struct next_steps *steps);
