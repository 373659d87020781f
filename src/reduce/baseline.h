// The first step with any input: finding a release and a command under which it fails as asked.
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
  bool is_plain_text;
  struct text disassembly; // of bitcode, by the user's binary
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

// Call baseline_free() whatever the status. `input` must outlive the baseline.
enum baseline_status baseline_find(const struct settings *settings, const char *path,
                                   const struct input *input, enum baseline_goal goal,
                                   const struct cancel *cancel, struct baseline *baseline);
// What a small input's likeliest attempt comes to, at a fraction of the cost: no more than a
// failure's signature, which has passed none of the doubts that baseline_find() has.
struct glance {
  char *key; // the same for one failure under one compiler and command; NULL without a failure
  uint64_t instructions;
};
struct glance baseline_glance(const struct settings *settings, const struct input *input,
                              const struct cancel *cancel);
// That of a baseline that fails; NULL if a glance could not tell this failure from others.
char *baseline_glance_key(const struct baseline *baseline);

// The command as a RUN line would have it. The caller frees it.
struct command baseline_command(const struct baseline *baseline);
// What edits the input and the modules that come of it, in the baseline's session. The caller frees
// it.
struct domain *baseline_domain(struct baseline *baseline, const struct edit_policy *policy);
// The input's functions that fail alone. `error` is set if the input could not be read again.
struct testcases baseline_split(struct baseline *baseline, enum split_goal goal, char **error);
// The input as text in LLVM's layout, while the session still has it. Free it in any case.
bool baseline_print_input(struct baseline *baseline, struct testcase *printed);
void baseline_free(struct baseline *baseline);
