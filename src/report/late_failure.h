// A failure after instruction selection, as a matter of one machine pass.
#pragma once

#include "report/shortest_command.h"

// Each string may be NULL.
struct late_failure {
  char *before_pass; // the MIR before the pass that trips, with a RUN line under which it fails
  char *finding;     // what is known of the guilty pass, as Markdown
  char *reduced;     // MIR for a test, before that pass
  struct command command; // under which that fails
};

struct late_failure late_failure_find(const struct shortest_command *shortest,
                                      const struct baseline *baseline);
void late_failure_free(struct late_failure *late);
