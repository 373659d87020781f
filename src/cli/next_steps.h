// The end of a run for someone who knows the source and not the IR: where, whose fault, and what
// now.
#pragma once

#include "cli/input_run.h"
#include "report/advice.h"
#include "syntax/debug_lines.h"

struct next_steps {
  struct advice advice;
  struct source_places source;
  const char *function; // that fails, or ""; the start has it
};

// Only where they will be shown or written. The run's facts point at them.
void next_steps_find(struct input_run *run, const struct testcase *start,
                     const struct testcase *result, struct next_steps *steps);
void next_steps_print(const struct input_run *run, const struct next_steps *steps);
// With --anonymize. `report` is its folder, or NULL.
void next_steps_print_safe_files(const struct input_run *run, const char *result,
                                 const char *report);
void next_steps_free(struct next_steps *steps);
