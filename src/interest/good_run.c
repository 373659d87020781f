#include "interest/good_run.h"

#include "support/clock.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"
#include "syntax/target_flags.h"
#include "syntax/triple.h"
#include "toolchain/release.h"

static struct command command_for(const struct toolchain *good, const struct command *given,
                                  enum command_output output) {
  struct command command = command_standalone(given, output);
  const char *triple = flags_get(&command.flags, "mtriple");
  // An older release does not accept a GPU in the triple. The empty name keeps the GPU, and only
  // moves it to -mcpu.
  if (triple && triple_has_version(triple) && good->release &&
      good->release < FIRST_RELEASE_WITH_GPU_TRIPLES)
    target_flags_set_gpu(&command.flags, "", good->release);
  return command;
}

// The expected failure and the limit on processor time are not passed on, because they describe the
// compiler under test.
static struct run_request request_for(const struct test_setup *setup) {
  const struct run_request *other = &setup->run;
  struct run_request run = {setup->is_confirming          ? RUN_REAL
                            : other->fidelity == RUN_FAST ? RUN_FAST
                                                          : RUN_WHOLE,
                            other->extent == TO_FIRST_ERROR ? TO_FIRST_ERROR : TO_THE_END,
                            other->budget,
                            other->output,
                            .expects_success = other->expected || other->expects_success,
                            .ignores_kind_of_failure = other->ignores_kind_of_failure,
                            .repeats = other->repeats};
  run.budget.processor_seconds = NO_LIMIT;
  return run;
}

struct compilation good_run(struct toolchain *good, const struct candidate *candidate,
                            const struct test_setup *setup, const struct cancel *cancel) {
  struct run_request run = request_for(setup);
  FREED_BY(command_free)
  struct command command = command_for(good, candidate->testcase.command, run.output);
  return toolchain_run_module(good, &command, candidate->module, &run, cancel);
}

void good_prepare_run(struct toolchain *good, const struct command *given,
                      const struct test_setup *setup) {
  struct run_request run = request_for(setup);
  FREED_BY(command_free) struct command command = command_for(good, given, run.output);
  if (toolchain_has_library_for(good, &command))
    release_start_loading(good->library);
  else
    toolchain_prepare_run(good, &command, &run);
}

// Returns why the compilation is not a good one, or NULL if it is.
static char *objection_to(const struct toolchain *good, const struct compilation *compilation) {
  const struct problem *problem = &compilation->problem;
  bool is_of_flags = problem->kind == PROBLEM_BAD_FLAG || problem->kind == PROBLEM_UNKNOWN_FLAG ||
                     problem->kind == PROBLEM_BAD_TARGET;
  FREED char *refusal = problem->kind ? problem_describe(problem, NULL) : NULL;
  if (refusal)
    return xformat("the good LLVM %s %s\n%s", good->version,
                   is_of_flags ? "refuses the flags" : "cannot read the module", refusal);
  // A release that takes an intrinsic for a plain function has not compiled the same code.
  if (compilation->unknown_intrinsics)
    return xformat("the good LLVM %s does not know %s", good->version,
                   compilation->unknown_intrinsics);
  return compilation->has_failure ? xformat("the good LLVM %s fails on it too\n%s", good->version,
                                            compilation->failure.message)
                                  : NULL;
}

enum verdict good_judge(const struct toolchain *good, const struct compilation *compilation,
                        struct test *test) {
  // A run that has failed through this program or the machine says nothing about the candidate.
  if (problem_is_internal(&compilation->problem)) {
    problem_set(&test->compilation.problem, compilation->problem.kind,
                xstrdup(compilation->problem.text));
    return VERDICT_NOT_RUN;
  }
  replace_string(&test->objection, objection_to(good, compilation));
  return test->objection ? VERDICT_OTHER_FAILURE : VERDICT_INTERESTING;
}
