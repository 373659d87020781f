// A probe answers the question that all parts of a report ask: what does a module do under some
// flags and on some LLVM, compared with the known failure?
#pragma once

#include "reduce/baseline.h"

enum outcome {
  OUTCOME_UNTRIED,
  OUTCOME_SAME,
  OUTCOME_OTHER,
  OUTCOME_COMPILES,
  OUTCOME_NO_CODE, // llc succeeds, but has not written the code of every function.
  OUTCOME_UNREADABLE,
  OUTCOME_BAD_FLAG,
  OUTCOME_TIMED_OUT,
  OUTCOME_NO_GPU,
  OUTCOME_COUNT
};

// A probe owns nothing, so it may be copied and changed.
struct probe {
  struct tester tester;
  const struct baseline *baseline;
  const struct failure *failure; // The failure to compare with, or NULL if none is known yet.
  const struct cancel *cancel;
};

// Returns a probe on the baseline's toolchain. `usual_seconds` is how long the module takes to
// compile or to fail.
struct probe probe_make(const struct baseline *baseline, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel);
// Returns a copy of the probe that runs each release's own llc or opt, where that is installed.
struct probe probe_in_real_tools(const struct probe *probe);
// Returns the tester that keeps the probe's failure under any command.
struct tester probe_tester(const struct probe *probe);
// Compiles the module under the command. Unless `test` is NULL, it gets the whole test, which the
// caller frees.
enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test);
// Works like probe_run(), but in another release, whose style the command's target is put in.
enum outcome probe_run_in(const struct probe *probe, struct toolchain *release,
                          const struct command *command, const char *module, struct test *test);
bool probe_compiles_in_all(const struct probe *probe, const struct releases *releases,
                           const struct command *command, const char *module);
// Whether the module has the probe's failure, and the compiler of --good, if there is one, compiles
// the module.
bool probe_holds(const struct probe *probe, const struct command *command, const char *module);

// Works like probe_run(), but runs the real tool without shortcuts, and keeps all that the tool
// prints.
enum outcome probe_run_for_output(const struct probe *probe, const struct command *command,
                                  const char *module, struct test *test);

// Returns the name of the outcome in JSON output.
const char *outcome_name(enum outcome outcome);
