// The least that shows a failure: the result, and only the flags and features that it needs.
#pragma once

#include "reduce/baseline.h"
#include "report/probe.h"

struct shortest_command {
  struct probe probe;     // of the LLVM that failed
  struct engine *editor;  // or NULL
  struct command command; // it names the triple, and the GPU if the user or a function did
  char *module;           // without a target of its own, unless the failure needs that
};

struct shortest_command shortest_command_find(const struct baseline *baseline,
                                              const struct testcase *result,
                                              const struct cancel *cancel);
void shortest_command_free(struct shortest_command *shortest);
