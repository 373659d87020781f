// Implements the interest of --good: a second compiler compiles the module without a failure, and
// under --wrong-code its code is right.
#include "interest/good_run.h"
#include "interest/interest.h"
#include "interest/wrong_code.h"
#include "process/cancel.h"
#include "search/search_host.h"
#include "toolchain/run.h"
#include "toolchain/toolchain.h"

struct good_interest {
  struct interest base;
  struct toolchain *good;
};

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  struct toolchain *good = ((const struct good_interest *)interest)->good;
  FREED_BY(compilation_free)
  struct compilation compilation = good_run(good, &test->candidate, setup, cancel);
  enum verdict verdict = good_judge(good, &compilation, test);
  const struct miscompilation *wrong_code = test->compilation.failure.miscompilation;
  if (verdict != VERDICT_INTERESTING || !wrong_code)
    return verdict;
  FREED_BY(judgement_free)
  struct judgement judgement =
      wrong_code_judge(wrong_code, test->candidate.module->data, test->candidate.testcase.command,
                       &compilation, /*is_target_stripped=*/false);
  if (judgement.finding == RIGHT)
    return VERDICT_INTERESTING;
  test->objection =
      xformat("the code of the good LLVM %s %s\n%s", good->version,
              judgement.finding == WRONG ? "is wrong too" : "cannot be judged", judgement.sentence);
  return judgement.finding == WRONG ? VERDICT_OTHER_FAILURE : VERDICT_UNJUDGED;
}

// Says why the test was rejected. The earlier interests have accepted it, so the reason lies with
// the good compiler.
static char *explain(const struct interest *interest, const struct test *test) {
  (void)interest;
  return xformat("%s, but %s", test->compilation.has_failure ? "fails" : "is as asked",
                 test->objection ? test->objection : "was stopped");
}

struct interest *interest_in_good(struct toolchain *good) {
  struct good_interest *own = xcalloc(1, sizeof *own);
  *own = (struct good_interest){{TRAIT_COMPILES, check, .explain = explain}, good};
  return &own->base;
}
