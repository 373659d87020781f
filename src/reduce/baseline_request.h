// Describes what baseline_find() is asked to do with one input.
#pragma once

#include "input/input.h"
#include "reduce/long_compile.h"
#include "reduce/settings.h"

enum baseline_goal {
  GOAL_CHECK,   // Find whether the input fails as it is.
  GOAL_EXAMINE, // Also find a way to read the input.
  GOAL_REDUCE,  // Also find a way to edit it, and look for a failure that another one hides.
};

// All that the request points to must outlive the baseline.
struct baseline_request {
  // The next two members override the members of `settings` that have the same names.
  const struct settings *settings;
  const struct compiler_choice *compilers;
  const struct interests *interests;
  const struct input *input;
  const char *path; // The input's path, for messages.
  enum baseline_goal goal;
  size_t jobs;
  bool is_unattended; // Nobody is there to interrupt a first test that never ends.
  // This observer watches the first test. It may be all zeros.
  struct long_compile_observer long_compile;
  const char *expected; // What a build or a report shows of the failure to find, or NULL for any.
};
