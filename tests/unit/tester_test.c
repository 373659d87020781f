// The tester, on a fake toolchain.
#include "fake_toolchain.h"
#include "format/ir/ir_format.h"
#include "interest/tester.h"
#include "support/clock.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

struct fixture {
  struct fake_toolchain bad, good;
  struct interests interests;
  struct tester tester;
  struct failure bug;
};

static const struct command llc;

static enum verdict verdict_on(const struct tester *tester, const char *module,
                               struct rejections *rejections) {
  struct text text = {(char *)module, strlen(module), 0};
  FREED_BY(test_free) struct test test = test_of(candidate_of_module(&llc, &text));
  tester_run(tester, &test, rejections, NULL);
  return test.verdict;
}

static int set_up(void **state) {
  struct fixture *fixture = *state = xcalloc(1, sizeof *fixture);
  fake_toolchain_init(&fixture->bad, "22.1.0");
  fake_toolchain_init(&fixture->good, "19.1.0");
  interests_add(&fixture->interests, interest_in_failure((struct failure_options){0}));
  fixture->tester =
      (struct tester){&fixture->interests,
                      {&fixture->bad.base, .run.budget = {1, NO_LIMIT, 1}, .format = &ir_format}};
  FREED_BY(test_free)
  struct test test = tester_run_module(&fixture->tester, &llc, &(struct text){"bug", 3, 0}, NULL);
  fixture->bug = failure_copy(&test.compilation.failure);
  fixture->tester.setup.run.expected = &fixture->bug;
  fixture->bad.runs = 0;
  return test.verdict != VERDICT_INTERESTING;
}

static int tear_down(void **state) {
  struct fixture *fixture = *state;
  interests_free(&fixture->interests);
  failure_free(&fixture->bug);
  free(fixture);
  return 0;
}

static void only_the_expected_failure_is_kept(void **state) {
  struct tester *tester = &((struct fixture *)*state)->tester;
  assert_int_equal(verdict_on(tester, "bug", NULL), VERDICT_INTERESTING);
  assert_int_equal(verdict_on(tester, "other", NULL), VERDICT_OTHER_FAILURE);
  assert_int_equal(verdict_on(tester, "fine", NULL), VERDICT_COMPILES);
  assert_int_equal(verdict_on(tester, "hang", NULL), VERDICT_TIMED_OUT);
  assert_int_equal(verdict_on(tester, "invalid bug", NULL), VERDICT_INVALID);
  tester->setup.run.expected = NULL;
  assert_int_equal(verdict_on(tester, "other", NULL), VERDICT_INTERESTING);
}

// Returns the verdict on `module` in a search for the failure of `input`.
static enum verdict verdict_after(struct tester tester, const char *input, const char *module) {
  tester.setup.run.expected = NULL;
  FREED_BY(test_free)
  struct test first =
      tester_run_module(&tester, &llc, &(struct text){(char *)input, strlen(input), 0}, NULL);
  tester.setup.run.expected = &first.compilation.failure;
  return verdict_on(&tester, module, NULL);
}

static void only_the_ir_verifier_may_crash_in_another_function_of_llvm(void **state) {
  struct tester tester = ((struct fixture *)*state)->tester;
  const char *in_verifier = "segfault in Module Verifier:one";
  assert_int_equal(verdict_after(tester, in_verifier, "segfault in Module Verifier:two"),
                   VERDICT_INTERESTING);
  assert_int_equal(verdict_after(tester, in_verifier, "segfault in Legalizer:one"),
                   VERDICT_OTHER_FAILURE);
  assert_int_equal(verdict_after(tester, "segfault in Legalizer:one", "segfault in Legalizer:two"),
                   VERDICT_OTHER_FAILURE);
}

static void a_failure_that_runs_on_counts_unless_it_must_end(void **state) {
  struct tester *tester = &((struct fixture *)*state)->tester;
  assert_int_equal(verdict_on(tester, "bug, then a hang", NULL), VERDICT_INTERESTING);
  tester->setup.must_end = true;
  assert_int_equal(verdict_on(tester, "bug, then a hang", NULL), VERDICT_TIMED_OUT);
}

static void a_rejected_text_is_compiled_once_but_a_timeout_is_tried_again(void **state) {
  struct fixture *fixture = *state;
  struct rejections rejections = {.lock = PTHREAD_MUTEX_INITIALIZER};
  for (int round = 0; round < 3; round++) {
    assert_int_equal(verdict_on(&fixture->tester, "fine", &rejections), VERDICT_COMPILES);
    assert_int_equal(verdict_on(&fixture->tester, "hang", &rejections), VERDICT_TIMED_OUT);
  }
  assert_int_equal(fixture->bad.runs, 1 + 3);
  map_free(&rejections.verdicts);
}

static void a_candidate_that_is_no_smaller_is_not_compiled(void **state) {
  struct fixture *fixture = *state;
  struct text module = {"bug", 3, 0};
  FREED_BY(test_free) struct test test = test_of(candidate_of_module(&llc, &module));
  test.candidate.has_bound = true;
  tester_run(&fixture->tester, &test, NULL, NULL);
  assert_int_equal(test.verdict, VERDICT_NOT_SMALLER);
  assert_int_equal(fixture->bad.runs, 0);
}

static void the_good_compiler_is_asked_last_and_is_real_in_a_confirmation(void **state) {
  struct fixture *fixture = *state;
  struct tester *tester = &fixture->tester;
  interests_add(&fixture->interests, interest_in_good(&fixture->good.base));
  assert_int_equal(verdict_on(tester, "fine", NULL), VERDICT_COMPILES);
  assert_int_equal(fixture->good.runs, 0);
  assert_int_equal(verdict_on(tester, "bug", NULL), VERDICT_OTHER_FAILURE);
  fixture->good.has_fixed_bug = true;
  assert_int_equal(verdict_on(tester, "bug", NULL), VERDICT_INTERESTING);
  assert_int_equal(fixture->good.last_request.fidelity, RUN_FAST);
  tester->setup.is_confirming = true;
  assert_int_equal(verdict_on(tester, "bug", NULL), VERDICT_INTERESTING);
  assert_int_equal(fixture->good.last_request.fidelity, RUN_REAL);
}

static bool refuse_odd_module(const struct validity_request *request, struct problem *problem) {
  return !strstr(request->module->data, "odd") || FAIL_WITH(problem, PROBLEM_INVALID_MIR, "odd");
}

static void the_format_may_refuse_what_the_compiler_fails_on(void **state) {
  struct tester *tester = &((struct fixture *)*state)->tester;
  struct format strict = {.check_valid = refuse_odd_module};
  tester->setup.format = &strict;
  assert_int_equal(verdict_on(tester, "bug", NULL), VERDICT_INTERESTING);
  assert_int_equal(verdict_on(tester, "odd bug", NULL), VERDICT_INVALID);
  tester->setup.format = NULL;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(only_the_expected_failure_is_kept),
      TEST(only_the_ir_verifier_may_crash_in_another_function_of_llvm),
      TEST(a_failure_that_runs_on_counts_unless_it_must_end),
      TEST(a_rejected_text_is_compiled_once_but_a_timeout_is_tried_again),
      TEST(a_candidate_that_is_no_smaller_is_not_compiled),
      TEST(the_good_compiler_is_asked_last_and_is_real_in_a_confirmation),
      TEST(the_format_may_refuse_what_the_compiler_fails_on),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
