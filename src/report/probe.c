#include "report/probe.h"

#include "compiler/shortcuts.h"

#include <string.h>

static const double least_timeout_seconds = 3, timeout_factor = 10;

struct probe probe_make(const struct baseline *baseline, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel) {
  const struct settings *settings = baseline->settings;
  struct probe probe = {baseline->tester, settings, failure, .cancel = cancel};
  struct compile_options *options = &probe.tester.setup.options;
  // The user's limit says what a hang is; for other failures it only bounds ours.
  double limit = least_timeout_seconds + timeout_factor * usual_seconds;
  bool limit_was_asked = settings->timeout_seconds > 0 && settings->timeout_seconds < limit;
  bool seeks_hang =
      failure ? failure->kind == FAILURE_HANG : oracle_asks_for_hang(settings->oracle);
  if (!limit_was_asked && !seeks_hang)
    options->limits.timeout_seconds = limit;
  probe.uses_real_tools = baseline->input->is_mir;
  if (!baseline->command.binary &&
      !baseline->input->is_mir) // other flags may not need the real tool
    probe.tester.setup.compiler = compiler_in_engine(baseline->tester.setup.compiler.engine);
  options->shortcuts = settings_shortcuts(settings);
  if (failure && !settings->forbids_shortcuts)
    options->shortcuts = shortcuts_for_any_command(options->shortcuts, failure);
  return probe;
}

struct tester probe_tester(const struct probe *probe, const struct command *command) {
  struct tester tester = probe->tester;
  if (probe->uses_real_tools)
    tester.setup.compiler = compiler_prefer_binary(&tester.setup.compiler, command);
  tester.setup.expected = probe->failure;
  tester.setup.is_same = failure_alike;
  return tester;
}

static enum outcome outcome_of(const struct probe *probe, const struct test *test) {
  const struct compilation *compilation = &test->compilation;
  enum problem_kind problem = compilation->problem.kind;
  if (test->verdict == VERDICT_NOT_RUN)
    return OUTCOME_UNTRIED;
  if (problem)
    return problem == PROBLEM_BAD_FLAG || problem == PROBLEM_UNKNOWN_FLAG ? OUTCOME_BAD_FLAG
                                                                          : OUTCOME_UNREADABLE;
  if (compilation->has_failure && probe->failure &&
      failure_alike(probe->failure, &compilation->failure))
    return OUTCOME_SAME;
  if (compilation->unknown_intrinsics)
    return OUTCOME_UNREADABLE;
  if (!compilation->has_failure)
    return OUTCOME_COMPILES;
  return compilation->failure.kind == FAILURE_HANG ? OUTCOME_TIMED_OUT : OUTCOME_OTHER;
}

enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test) {
  struct tester tester = probe_tester(probe, command);
  struct test run = tester_run_module(
      &tester, command, &(struct text){(char *)module, strlen(module), 0}, probe->cancel);
  run.candidate.module = NULL;
  enum outcome outcome = outcome_of(probe, &run);
  if (test)
    *test = run;
  else
    test_free(&run);
  return outcome;
}

bool probe_holds(const struct probe *probe, const struct command *command, const char *module) {
  FREED_BY(test_free) struct test test = {0};
  return probe_run(probe, command, module, &test) == OUTCOME_SAME &&
         (!probe->settings->good || test.verdict == VERDICT_KEEPS);
}

enum outcome probe_run_for_output(const struct probe *probe, const struct command *command,
                                  const char *module, struct test *test) {
  struct probe real = *probe;
  struct compile_options *options = &real.tester.setup.options;
  real.uses_real_tools = true;
  options->output = OUTPUT_READ;
  options->backtrace = BACKTRACE_PLAIN;
  return probe_run(&real, command, module, test);
}

const char *outcome_name(enum outcome outcome) {
  static const char *const names[OUTCOME_COUNT] = {
      [OUTCOME_UNTRIED] = "untried",       [OUTCOME_SAME] = "same",
      [OUTCOME_OTHER] = "other",           [OUTCOME_COMPILES] = "compiles",
      [OUTCOME_UNREADABLE] = "unreadable", [OUTCOME_BAD_FLAG] = "bad-flag",
      [OUTCOME_TIMED_OUT] = "timed-out",   [OUTCOME_NO_GPU] = "no-gpu"};
  return names[outcome];
}
