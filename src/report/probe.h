// The question that all parts of a report ask: what does this module do under these flags, on this
// LLVM, compared with the failure in hand?
#pragma once

#include "reduce/baseline.h"

enum outcome {
  OUTCOME_UNTRIED,
  OUTCOME_SAME,
  OUTCOME_OTHER,
  OUTCOME_COMPILES,
  OUTCOME_UNREADABLE,
  OUTCOME_BAD_FLAG,
  OUTCOME_TIMED_OUT,
  OUTCOME_NO_GPU,
  OUTCOME_COUNT
};

// It owns nothing, so it may be copied and changed.
struct probe {
  struct tester tester;
  const struct settings *settings;
  const struct failure *failure; // NULL if none is known yet
  const struct cancel *cancel;
  bool uses_real_tools; // each release's own llc or opt runs, where it is installed
};

// `usual_seconds` is how long the module takes to compile or fail.
struct probe probe_make(const struct baseline *baseline, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel);
// The tester that keeps the same failure, in the compiler that the probe would use.
struct tester probe_tester(const struct probe *probe, const struct command *command);
// `test` may be NULL; otherwise the caller frees it.
enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test);
// Whether it fails in the same way, and the compiler of --good compiles it.
bool probe_holds(const struct probe *probe, const struct command *command, const char *module);

// As probe_run(), in the real tool, without shortcuts, keeping all that it prints.
enum outcome probe_run_for_output(const struct probe *probe, const struct command *command,
                                  const char *module, struct test *test);

// For JSON.
const char *outcome_name(enum outcome outcome);
