// --good: another compiler compiles the module.
#include "interest/interest.h"

struct good_interest {
  struct interest base;
  struct good_compiler *good;
};

enum verdict interest_judge_good(const struct good_compiler *good, struct test *test,
                                 const struct compilation *compilation) {
  if (problem_is_ours(&compilation->problem)) {
    problem_set(&test->compilation.problem, compilation->problem.kind,
                xstrdup(compilation->problem.text));
    return VERDICT_NOT_RUN;
  }
  replace_string(&test->objection, good_compiler_objection(good, compilation));
  return test->objection ? VERDICT_OTHER_FAILURE : VERDICT_KEEPS;
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  struct good_compiler *good = ((const struct good_interest *)interest)->good;
  FREED_BY(compilation_free)
  struct compilation compilation =
      good_compiler_run(good, &test->candidate, &setup->options, cancel);
  return interest_judge_good(good, test, &compilation);
}

static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  return xformat("%s, but %s", test->compilation.has_failure ? "fails" : "is as asked",
                 test->objection ? test->objection : "was stopped");
}

struct interest *interest_in_good(struct good_compiler *good) {
  struct good_interest *own = xcalloc(1, sizeof *own);
  *own = (struct good_interest){{TRAIT_COMPILES, check, .explain = explain}, good};
  return &own->base;
}
