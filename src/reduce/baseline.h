// An input's own failure, with the compiler and the command that show it; see baseline_finder.h.
#pragma once

#include "compiler/standby.h"
#include "compiler/warm_tool.h"
#include "domain/handover_domain.h"
#include "input/input.h"
#include "reduce/settings.h"
#include "reduce/split_functions.h"

enum baseline_status {
  BASELINE_FAILS,
  BASELINE_NO_FAILURE,
  BASELINE_TIMED_OUT, // it neither failed nor finished, and hangs were not asked for
  BASELINE_BAD_INPUT,
  BASELINE_BROKEN, // the tool itself
  BASELINE_CANCELLED,
};

enum baseline_goal {
  GOAL_CHECK,   // the input as it is
  GOAL_EXAMINE, // also a way to read it
  GOAL_REDUCE,  // also one that can edit it, and failures that another one hides
};

// It points into itself, and so must stay where baseline_find() filled it in.
struct baseline {
  const struct settings *settings;
  const struct input *input;
  struct command command;
  struct tester tester;   // without shortcuts or an expected failure
  struct session session; // in the engine that reads and edits
  // If no engine reads the input, the session gets one only when some editor takes over.
  bool is_edited_as_text;
  struct text
      stand_in; // for the input, if any: its disassembly by the user's binary, or mended MIR
  struct interests mir_interests; // the settings' own, borrowed, and `valid_mir`
  struct interest *valid_mir;
  struct editors editors;
  struct warm_tool *warm;  // the real tool as a fork server that has shown the failure, or NULL
  struct standby *standby; // for the confirmation, or NULL

  struct testcase testcase; // what fails: the input, its reprint, or one function of it
  struct module_facts input_facts;
  const char *origin;  // of the command: "the command line", "the RUN line", ... or NULL for none
  const char *version; // of the LLVM that compiles
  char *gpu;           // from a function, -mcpu or the triple; "" if none names one
  struct list notes;
  // Unless it fails as asked: what happened, perhaps on several lines, and any failure that was
  // seen.
  char *message;
  double startup_seconds, first_test_seconds;
  uint64_t first_test_memory_kb;
};

// It borrows the module.
struct testcase baseline_input(const struct baseline *baseline);
// The command as a RUN line would have it. The caller frees it.
struct command baseline_command(const struct baseline *baseline);
// What edits the input and the modules that come of it, in the baseline's session. The caller frees
// it.
struct domain *baseline_domain(struct baseline *baseline, const struct edit_policy *policy);
// The input's functions that fail alone. `error` is set if the input could not be read again.
struct testcases baseline_split(struct baseline *baseline, enum split_goal goal, char **error);
// The input as text in LLVM's layout, while the session still has it. Free it in any case.
bool baseline_print_input(struct baseline *baseline, struct testcase *printed);
// Forgets the compiler and the command, and ends their processes.
void baseline_clear_attempt(struct baseline *baseline);
void baseline_free(struct baseline *baseline);
