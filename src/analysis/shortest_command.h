// Finds the least that shows a failure: the reduced module, with only the flags and features that
// the failure needs.
#pragma once

#include "analysis/probe.h"

struct shortest_command {
  struct probe probe;       // The probe uses the toolchain that has failed.
  struct toolchain *editor; // The release that has printed the result, or NULL.
  // The command names the triple, and also the GPU if the user or a function has named one.
  struct command command;
  char *module; // The module has no target of its own, unless the failure needs that.
  // A limit for the processor time of a run that is one of many, and that may well never end.
  double short_processor_seconds;
  // The module is not the result, but what the earlier passes of opt make of the result.
  bool has_advanced;
  // The first passes of the pipeline, if they leave broken IR before the last pass runs, or NULL.
  char *breaking_passes;
  // The verifier's failure after `breaking_passes` if that has become the probe's failure, or NULL.
  struct failure *first_complaint;
};

// Returns the result under the baseline's whole command, from which shortening starts.
struct shortest_command shortest_command_start(const struct baseline *baseline,
                                               const struct testcase *result,
                                               const struct cancel *cancel);
// Moves the module's target into the flags, and takes out the flags that are not needed.
void shortest_command_shorten(struct shortest_command *shortest);
// Takes out the flags, features and passes that the failure does not need.
void command_minimize(const struct probe *probe, struct command *given, const char *module);
void shortest_command_free(struct shortest_command *shortest);
