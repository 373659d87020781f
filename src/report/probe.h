// The question that all parts of a report ask: what does this module do under these flags, on this
// LLVM, compared with the failure in hand?
#pragma once

#include "reduce/judge.h"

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
  struct judge judge;            // its `command` is the user's; each run brings its own
  const struct failure *failure; // NULL if none is known yet
  bool distrusts_engines;        // each release's real tool runs, where it is installed
  const struct cancel *cancel;
};

// `usual_seconds` is how long the module takes to compile or fail.
struct probe probe_make(const struct judge *judge, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel);
// The same question for one of the tool's own releases.
struct probe probe_on(const struct probe *probe, struct engine *engine);
// The user's binary, or else the release's own llc or opt; NULL if that is not installed.
char *probe_tool(const struct probe *probe);

// `test` may be NULL; otherwise the caller frees it.
enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test);
enum outcome probe_weigh(const struct probe *probe, const struct test *test);
// Runs the real tool with these flags on `module`. False if there is none.
bool probe_run_tool(const struct probe *probe, const struct list *flags, const char *module,
                    struct ending *ending);

// For JSON.
const char *outcome_name(enum outcome outcome);
