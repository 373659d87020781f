// The first step with any input: finding a release and a command under which it fails as asked.
#pragma once

#include "input/input.h"
#include "reduce/judge.h"

enum finding_status {
  FINDING_FAILS,
  FINDING_NO_FAILURE,
  FINDING_TIMED_OUT, // it neither failed nor finished, and hangs were not asked for
  FINDING_BAD_INPUT,
  FINDING_BROKEN, // the tool itself
  FINDING_CANCELLED,
};

enum finding_goal {
  GOAL_CHECK,  // the input as it is
  GOAL_REDUCE, // also an engine that can edit it, and failures that another one hides
};

// It points into itself, and so must stay where finding_find() filled it in.
struct finding {
  struct judge judge; // without shortcuts or a wanted signature
  struct workspace workspace;
  struct specimen specimen; // what fails: the input, its reprint, or one function of it
  struct module_facts input_facts;
  const char *origin; // of the command: "the command line", "the RUN line", ... or NULL for none
  char *version;      // of the LLVM that judges
  char *gpu;          // from a function, -mcpu or the triple; "" if none names one
  struct list notes;
  // Unless it fails as asked: what happened, perhaps on several lines, and any failure that was
  // seen.
  char *message;
  double startup_seconds, first_test_seconds;
  uint64_t first_test_memory_kb;

  const struct input *input;
  struct standby *standby;
  struct command command;
  char *program, *triple;
};

// Call finding_free() whatever the status. `input` must outlive the finding.
enum finding_status finding_find(const struct settings *settings, const char *path,
                                 const struct input *input, enum finding_goal goal,
                                 const struct cancel *cancel, struct finding *finding);
void finding_free(struct finding *finding);
