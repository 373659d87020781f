#include "analysis/probe.h"

#include "interest/cure_changes.h"
#include "syntax/command_flags.h"
#include "syntax/emitted_code.h"
#include "syntax/module_header.h"

#include <string.h>

struct probe probe_make(const struct baseline *baseline, const struct failure *failure,
                        double usual_seconds, const struct cancel *cancel) {
  struct probe probe = {baseline->tester, baseline, failure, cancel};
  struct run_request *run = &probe.tester.setup.run;
  run->budget = baseline_budget(baseline, PURPOSE_PROBE, usual_seconds, failure);
  run->fidelity = baseline->settings->forbids_shortcuts ? RUN_WHOLE : RUN_FAST;
  return probe;
}

struct probe probe_in_real_tools(const struct probe *probe) {
  struct probe real = *probe;
  real.tester.setup.run.fidelity = RUN_REAL;
  return real;
}

struct tester probe_tester(const struct probe *probe) {
  struct tester tester = probe->tester;
  tester.setup.run.expected = probe->failure;
  // Stack frames and other details change with the release and the flags, so they are not compared.
  tester.setup.compares_loosely = true;
  return tester;
}

// Returns what the test says about the probe's failure.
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
  // A release that takes an intrinsic for a plain function has not really read the module.
  if (compilation->unknown_intrinsics)
    return OUTCOME_UNREADABLE;
  if (!compilation->has_failure)
    return OUTCOME_COMPILES;
  return compilation->failure.kind == FAILURE_HANG ? OUTCOME_TIMED_OUT : OUTCOME_OTHER;
}

// Whether the command is meant to write the machine code of a module of IR.
static bool emits_code(const struct command *command) {
  static const char *const stops[] = {"stop-before", "stop-after", "run-pass", "passes"};
  bool is_stopped = false;
  for (size_t i = 0; i < COUNT_OF(stops); i++)
    is_stopped |= flags_get(&command->flags, stops[i]) != NULL;
  return command_selects_instructions(command) && !is_stopped;
}

static bool emits_assembly(const struct command *command) {
  const char *type = flags_get(&command->flags, "filetype");
  return emits_code(command) && (!type || strcmp(type, "asm") == 0);
}

// Runs the command, and checks the code if that is assembly.
static enum outcome run_once(const struct probe *probe, const struct command *command,
                             const char *module, struct test *run) {
  struct tester tester = probe_tester(probe);
  bool checks_code = emits_assembly(command) && !module_is_bitcode(module);
  if (checks_code)
    tester.setup.run.output = OUTPUT_READ;
  *run = tester_run_module(&tester, command, &(struct text){(char *)module, strlen(module), 0},
                           probe->cancel);
  // The candidate points to a temporary of this function, and the test may outlive it.
  run->candidate.module = NULL;
  enum outcome outcome = outcome_of(probe, run);
  const char *assembly = run->compilation.result.output.data;
  if (outcome != OUTCOME_COMPILES || !checks_code)
    return outcome;
  if (assembly && assembly_calls_intrinsic(assembly, module)) {
    run->compilation.unknown_intrinsics = xstrdup("an intrinsic");
    return OUTCOME_UNREADABLE;
  }
  return assembly_has_functions_of(assembly ? assembly : "", module) ? outcome : OUTCOME_NO_CODE;
}

enum outcome probe_run(const struct probe *probe, const struct command *command, const char *module,
                       struct test *test) {
  struct test run;
  enum outcome outcome = run_once(probe, command, module, &run);
  // An object file may fail where assembly does not, but only assembly is read.
  if (outcome == OUTCOME_COMPILES && emits_code(command) && !emits_assembly(command)) {
    FREED_BY(command_free) struct command for_assembly = command_copy(command);
    flags_remove(&for_assembly.flags, "filetype");
    FREED_BY(test_free) struct test second;
    if (run_once(probe, &for_assembly, module, &second) == OUTCOME_NO_CODE)
      outcome = OUTCOME_NO_CODE;
  }
  if (test)
    *test = run;
  else
    test_free(&run);
  return outcome;
}

enum outcome probe_run_in(const struct probe *probe, struct toolchain *release,
                          const struct command *command, const char *module, struct test *test) {
  struct probe other = *probe;
  other.tester.setup.toolchain = release;
  FREED_BY(cure_free)
  struct cure cure = cure_with_release(&(struct cure){.command = *command}, release, /*name=*/NULL);
  return probe_run(&other, &cure.command, module, test);
}

bool probe_compiles_in_all(const struct probe *probe, const struct releases *releases,
                           const struct command *command, const char *module) {
  FOR_ITEMS(release, *releases)
    if (probe_run_in(probe, *release, command, module, NULL) != OUTCOME_COMPILES)
      return false;
  return true;
}

bool probe_holds(const struct probe *probe, const struct command *command, const char *module) {
  FREED_BY(test_free) struct test test = {0};
  return probe_run(probe, command, module, &test) == OUTCOME_SAME &&
         (!probe->baseline->compilers->good || test.verdict == VERDICT_INTERESTING);
}

enum outcome probe_run_for_output(const struct probe *probe, const struct command *command,
                                  const char *module, struct test *test) {
  struct probe real = probe_in_real_tools(probe);
  real.tester.setup.run.output = OUTPUT_READ;
  real.tester.setup.run.extent = WITH_BACKTRACE;
  return probe_run(&real, command, module, test);
}

const char *outcome_name(enum outcome outcome) {
  static const char *const names[OUTCOME_COUNT] = {
      [OUTCOME_UNTRIED] = "untried",       [OUTCOME_SAME] = "same",
      [OUTCOME_OTHER] = "other",           [OUTCOME_COMPILES] = "compiles",
      [OUTCOME_UNREADABLE] = "unreadable", [OUTCOME_BAD_FLAG] = "bad-flag",
      [OUTCOME_TIMED_OUT] = "timed-out",   [OUTCOME_NO_GPU] = "no-gpu",
      [OUTCOME_NO_CODE] = "no-code"};
  return names[outcome];
}
