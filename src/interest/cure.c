#include "interest/cure.h"

#include "format/formats.h"
#include "interest/good_run.h"
#include "interest/wrong_code.h"

#include <string.h>

struct cure_interest {
  struct interest base;
  const struct cure *cure;
};

struct compilation cure_run(const struct cure *cure, const struct text *module,
                            const struct test_setup *setup, const struct cancel *cancel) {
  FREED_BY(stripped_module_free) struct stripped_module stripped = {0};
  struct text text = *module;
  if (cure->strips_target) {
    stripped = format_of(&cure->command)->strip_target(module->data);
    text = (struct text){stripped.module, strlen(stripped.module), 0};
  }
  FREED_BY(candidate_free) struct candidate candidate = candidate_of_module(&cure->command, &text);
  return good_run(cure->toolchain, &candidate, setup, cancel);
}

enum cure_outcome cure_judge(const struct cure *cure, const struct text *module,
                             const struct failure *failure, const struct compilation *run) {
  enum problem_kind problem = run->problem.kind;
  if (problem == PROBLEM_BAD_FLAG || problem == PROBLEM_UNKNOWN_FLAG ||
      problem == PROBLEM_BAD_TARGET || problem == PROBLEM_NO_RESOURCE ||
      run->result.kind == PROCESS_TIMED_OUT)
    return CURE_UNKNOWN;
  if (problem || run->has_failure)
    return !problem && failure && failure_alike(failure, &run->failure) ? CURE_FAILS_ALIKE
                                                                        : CURE_FAILS_OTHERWISE;
  if (run->unknown_intrinsics || !failure || !failure->miscompilation)
    return run->unknown_intrinsics ? CURE_UNKNOWN : CURE_COMPILES;
  FREED_BY(judgement_free)
  struct judgement judgement = wrong_code_judge(failure->miscompilation, module->data,
                                                &cure->command, run, cure->strips_target);
  return judgement.finding == RIGHT   ? CURE_COMPILES
         : judgement.finding == WRONG ? CURE_FAILS_ALIKE
                                      : CURE_FAILS_OTHERWISE;
}

enum cure_outcome cure_try(const struct cure *cure, const struct text *module,
                           const struct failure *failure, const struct test_setup *setup,
                           const struct cancel *cancel) {
  struct test_setup own = *setup;
  own.run.output = failure && failure_shows_in_output(failure) ? OUTPUT_READ : OUTPUT_DROPPED;
  FREED_BY(compilation_free) struct compilation run = cure_run(cure, module, &own, cancel);
  return cancel_is_fired(cancel) ? CURE_UNKNOWN : cure_judge(cure, module, failure, &run);
}

void cure_prepare(const struct cure *cure, const struct test_setup *setup) {
  good_prepare_run(cure->toolchain, &cure->command, setup);
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  enum cure_outcome outcome =
      cure_try(((const struct cure_interest *)interest)->cure, test->candidate.module,
               test->compilation.has_failure ? &test->compilation.failure : NULL, setup, cancel);
  return outcome == CURE_COMPILES   ? VERDICT_INTERESTING
         : cure_has_failed(outcome) ? VERDICT_OTHER_FAILURE
         : cancel_is_fired(cancel)  ? VERDICT_NOT_RUN
                                    : VERDICT_TIMED_OUT;
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)test;
  return xformat("fails, but also with %s, which cures the input",
                 ((const struct cure_interest *)interest)->cure->name);
}

struct interest *interest_in_cure(const struct cure *cure) {
  struct cure_interest *own = xcalloc(1, sizeof *own);
  *own = (struct cure_interest){{TRAIT_COMPILES, check, .explain = explain}, cure};
  return &own->base;
}

void cure_free(struct cure *cure) {
  free(cure->name);
  command_free(&cure->command);
}
