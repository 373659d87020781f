#include "reduce/misses.h"

#include "diagnostics/shown_failure.h"
#include "syntax/command_flags.h"
#include "syntax/releases.h"

#include <string.h>

void misses_add_problem(struct misses *misses, const struct attempt *attempt,
                        const struct problem *problem) {
  const struct toolchain *editor = attempt->editor;
  FREED char *full = problem_describe(problem, misses->request->path);
  if (editor)
    list_adopt(&misses->outcomes,
               xformat("LLVM %s: %s%.*s", editor->name,
                       problem->kind == PROBLEM_SYNTAX ? "cannot read the module: " : "",
                       (int)strcspn(full, "\n"), full));
  // A syntax error that the user's own program reports counts for more than a library's refusal.
  if (problem_is_internal(problem))
    list_adopt_once(&misses->tool_errors, xstrdup(problem->text));
  else if (!misses->refusal || (!editor && problem->kind == PROBLEM_SYNTAX))
    replace_string(&misses->refusal,
                   xformat("%s%s", full,
                           editor && problem_is_opaque_pointers(problem, editor->release)
                               ? "The type `ptr` needs LLVM 15 or later."
                               : ""));
}

// Returns the line that says what one attempt has done with the input. The line names the command
// only if the input came with several.
static char *describe_test(const struct baseline_request *request, const struct attempt *attempt,
                           const struct setup *setup, const struct test *test) {
  const char *unknown = module_detail(&setup->editor->details, DETAIL_UNKNOWN_INTRINSICS);
  // A release takes an intrinsic that it does not know for a plain function, which is the likely
  // reason why the module compiles.
  bool blames_intrinsic = test->verdict == VERDICT_COMPILES && *unknown &&
                          !attempt_runs_program(attempt) &&
                          request->interests->traits & TRAIT_WANTS_FAILURE;
  FREED char *what = blames_intrinsic
                         ? xformat("does not know %s, and compiles a plain call", unknown)
                         : test_describe(&setup->tester, test);
  bool has_unchecked_assembly =
      test->verdict == VERDICT_COMPILES && request->interests->traits & TRAIT_WANTS_FAILURE &&
      attempt->toolchain->release < FIRST_RELEASE_CHECKING_ALL_ASSEMBLY &&
      command_selects_instructions(&setup->command) &&
      !flags_get(&setup->command.flags, "filetype") && strstr(request->input->module.data, " asm ");
  if (has_unchecked_assembly)
    replace_string(&what,
                   xformat("%s; llc checks its inline assembly only under -filetype=obj", what));
  FREED char *compiler_name = setup->command.binary ? xstrdup(setup->command.binary)
                                                    : xformat("LLVM %s", attempt->toolchain->name);
  FREED char *line = command_line(&setup->command);
  bool has_many = request->input->commands.count > 1 && !request->compilers->has_command;
  return xformat("%s%s%s: %s", compiler_name, has_many ? ", " : "", has_many ? line : "", what);
}

void misses_add_test(struct misses *misses, const struct attempt *attempt,
                     const struct setup *setup, const struct test *test) {
  if (test->compilation.problem.kind) {
    misses_add_problem(misses, attempt, &test->compilation.problem);
  } else {
    misses->has_run = true;
    list_adopt_once(&misses->outcomes, describe_test(misses->request, attempt, setup, test));
  }
  if (test->rejected_by && test->rejected_by->miss)
    misses->miss = test->rejected_by->miss;
  misses->has_unjudged |= test->verdict == VERDICT_UNJUDGED;
  misses->has_judged |= test->verdict == VERDICT_COMPILES;
  misses->has_timed_out |= test->verdict == VERDICT_TIMED_OUT;
  if (test->compilation.has_failure && !misses->other.has_failure) {
    misses->other.has_failure = true;
    misses->other.failure = failure_copy(&test->compilation.failure);
  }
}

// Returns the message for an input that no attempt has compiled. An engine that does not run may be
// the one that could have read the input, so the errors of engines follow a refusal.
static char *describe_no_run(const struct misses *misses) {
  FREED char *errors = list_join(&misses->tool_errors, "\n");
  if (misses->refusal)
    return xformat("%s%s%s", misses->refusal, *errors ? "\n" : "", errors);
  return xformat(
      "%s: %s", misses->request->path,
      *errors ? misses->tool_errors.items[0]
              : "no LLVM was found; install one, or name yours with --llvm PREFIX or after --");
}

// Returns the message for an input that was compiled, but did not fail as asked. `build.shown`
// holds the diagnostics of the build that the input was taken from, if there is one.
static char *describe_runs(const struct misses *misses) {
  const struct baseline_request *request = misses->request;
  FREED char *outcomes = list_join(&misses->outcomes, "\n");
  const struct compiler_choice *choice = request->compilers;
  bool lacks_flags = request->interests->traits & TRAIT_COMPILES && !choice->has_command &&
                     !choice->extra_flags.count && !request->input->commands.count;
  if (!request->input->build.shown)
    return xformat("%s %s\n%s%s", request->path,
                   misses->miss ? misses->miss : "does not fail as asked", outcomes,
                   lacks_flags ? "\nThe input has no RUN line, so llc got no flags. Give them "
                                 "after --, as in: -- llc -mcpu=gfx90a -O0"
                               : "");
  FREED char *shown = shown_summary(request->input->build.shown);
  return xformat("%s: the build's failure%s%s%s could not be reproduced from its module\n%s",
                 request->path, *shown ? " (" : "", shown, *shown ? ")" : "", outcomes);
}

enum baseline_status misses_conclude(struct misses *misses, const struct cancel *cancel,
                                     char **message) {
  const struct baseline_request *request = misses->request;
  // The message also lists the libraries that could not be used, as one of them might have failed.
  list_add_all(misses->has_run ? &misses->outcomes : &misses->tool_errors,
               &request->compilers->toolchains->passed_over);
  if (cancel_is_fired(cancel)) {
    *message = xformat("%s: the run was stopped before the input was seen to fail", request->path);
    return BASELINE_CANCELLED;
  }
  if (!misses->has_run) {
    *message = describe_no_run(misses);
    return misses->refusal ? BASELINE_BAD_INPUT : BASELINE_BROKEN;
  }
  if (misses->has_unjudged && !misses->has_judged) {
    FREED char *outcomes = list_join(&misses->outcomes, "\n");
    *message = xformat("%s cannot be judged\n%s", request->path, outcomes);
    return BASELINE_UNJUDGED;
  }
  *message = describe_runs(misses);
  // Only a default time limit leaves the question open. Under the user's own --timeout, the input
  // counts as not failing.
  return misses->has_timed_out && request->settings->limits.timeout_seconds <= 0
             ? BASELINE_TIMED_OUT
             : BASELINE_NO_FAILURE;
}

void misses_free(struct misses *misses) {
  list_free(&misses->outcomes);
  list_free(&misses->tool_errors);
  free(misses->refusal);
  testcase_free(&misses->other);
}
