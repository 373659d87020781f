// A baseline is an input's own failure, with the toolchain and the command that show it.
// baseline_find() in baseline_finder.h makes a baseline, and nothing changes it afterwards. Only
// its editor has state of its own.
#pragma once

#include "input/input.h"
#include "reduce/settings.h"

enum baseline_status {
  BASELINE_FAILS,
  BASELINE_NO_FAILURE,
  BASELINE_TIMED_OUT, // The input has neither failed nor finished, and a hang was not asked for.
  BASELINE_UNJUDGED,  // The input is valid, but no attempt could tell whether it fails as asked.
  BASELINE_BAD_INPUT,
  BASELINE_BROKEN, // The reducer itself has failed.
  BASELINE_CANCELLED,
};

struct setup;

struct baseline {
  enum baseline_status status;
  char *message; // Unless the input fails as asked, this says what happened, perhaps in many lines.
  struct list notes;

  // These members are borrowed from the baseline_request.
  const struct settings *settings;
  const struct compiler_choice *compilers;
  const struct interests *interests;
  const struct input *input;
  const char *path;
  size_t jobs;

  // These members describe the attempt that shows the failure, or else the last attempt, if any.
  struct setup *setup; // The setup owns the command and the editor.
  struct toolchain *toolchain;
  const struct command *command;
  struct editor *editor; // This is NULL if the attempt could not read the input.
  struct tester tester;  // The tester runs whole compiles, and expects no particular failure.
  const char *origin;    // The command's source, such as "the RUN line", or NULL.

  // The test case that fails: the input, its print, or one function of it. If the input does not
  // fail as asked, the test case has no module, but it has any other failure that was seen.
  struct testcase testcase;
  enum fidelity fidelity; // The lowest fidelity that a search for this failure may use.
  // The GPU that a function, -mcpu or the triple names, or "" for none. This is NULL unless the
  // status is BASELINE_FAILS.
  char *gpu;
  struct module_facts input_facts;
  double startup_seconds, first_test_seconds;
  uint64_t first_test_memory_kb;
};

static inline bool baseline_has(const struct baseline *baseline, enum interest_trait trait) {
  return baseline->interests->traits & trait;
}

// Returns a fact that reading the input has shown, or "".
const char *baseline_detail(const struct baseline *baseline, enum module_detail detail);
// Returns the command as a RUN line would have it. The caller frees it.
struct command baseline_command(const struct baseline *baseline);
// Returns the budget for a compile of a module that usually takes `usual_seconds`. `failure` is the
// one that the compile is to show, or NULL if none is known.
struct budget baseline_budget(const struct baseline *baseline, enum purpose purpose,
                              double usual_seconds, const struct failure *failure);
// Returns a tester that keeps the candidates with this failure, and that takes all the shortcuts
// that the baseline allows.
struct tester baseline_tester_for(const struct baseline *baseline, const struct failure *failure);
// Prints the input in LLVM's layout. The caller frees the test case, even if this returns false.
bool baseline_print_input(const struct baseline *baseline, const struct cancel *cancel,
                          struct testcase *printed);
