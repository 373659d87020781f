// The least that shows a failure: the result, and only the flags and features that it needs.
#pragma once

#include "reduce/baseline.h"
#include "report/probe.h"

struct shortest_command {
  struct probe probe;     // of the LLVM that failed
  struct engine *editor;  // or NULL
  struct command command; // it names the triple, and the GPU if the user or a function did
  char *module;           // without a target of its own, unless the failure needs that
  bool has_advanced;      // it is not the result, but what earlier passes of opt make of that
  char *breaking_passes;  // that leave broken IR before the last one runs, or NULL
  struct failure *first_complaint; // the verifier's after those, if it is now the probe's failure
};

struct shortest_command shortest_command_find(const struct baseline *baseline,
                                              const struct testcase *result,
                                              const struct cancel *cancel);
// Takes out the flags, features and passes that the failure does not need.
void command_minimize(const struct probe *probe, struct command *given, const char *module);
void shortest_command_free(struct shortest_command *shortest);
