#include "reduce/confirmation.h"

#include "process/thread_pool.h"
#include "support/clock.h"

// This much time is left for confirming once the user wants the run to end.
static const double grace_seconds = 0.6;
enum { TESTS_AFTER_SUCCESS = 2, TESTS_FOR_FLAKINESS = 8 };

const struct cancel *confirmer_cancel(struct confirmer *confirmer) {
  if (!confirmer->is_in_grace_period && cancel_is_fired(confirmer->cancel)) {
    confirmer->is_in_grace_period = true;
    alarm_start(&confirmer->grace_alarm, NULL, grace_seconds);
  }
  return confirmer->is_in_grace_period ? &confirmer->grace_alarm.cancel : confirmer->cancel;
}

struct repetition {
  const struct tester *tester;
  const struct testcase *testcase;
  const struct cancel *cancel;
  atomic_uint kept, missed, endless;
  char *obstacle; // This says why the first test could not run, or is NULL.
};

// Runs one test in a worker, and counts its verdict. A test that could not run counts as neither
// kept nor missed.
static void test_once(void *context, size_t index) {
  struct repetition *repetition = context;
  const struct testcase *testcase = repetition->testcase;
  FREED_BY(test_free)
  struct test test = tester_run_module(repetition->tester, testcase->command, &testcase->module,
                                       repetition->cancel);
  if (test.verdict == VERDICT_TIMED_OUT && test.compilation.has_failure &&
      failure_alike(&test.compilation.failure, &testcase->failure))
    repetition->endless++;
  if (test.verdict != VERDICT_NOT_RUN)
    atomic_fetch_add(test.verdict == VERDICT_INTERESTING ? &repetition->kept : &repetition->missed,
                     1);
  else if (index == 0 && !cancel_is_fired(repetition->cancel))
    repetition->obstacle = test_describe(repetition->tester, &test);
}

// Runs the tests in parallel and sums up their verdicts. If the cancel stops them all, one more
// test runs in the grace period.
static enum reproducibility repeat(struct confirmer *confirmer, const struct tester *tester,
                                   const struct testcase *testcase, size_t times) {
  struct repetition repetition = {
      .tester = tester, .testcase = testcase, .cancel = confirmer_cancel(confirmer)};
  pool_for_each(confirmer->jobs, times, test_once, &repetition);
  replace_string(&confirmer->obstacle, repetition.obstacle);
  if (!repetition.kept && !repetition.missed)
    return repetition.cancel != confirmer_cancel(confirmer) ? repeat(confirmer, tester, testcase, 1)
                                                            : UNTESTED;
  if (repetition.endless && !repetition.kept)
    return NEVER_ENDS;
  return !repetition.missed ? FAILS_ALWAYS : repetition.kept ? FAILS_SOMETIMES : FAILS_NEVER;
}

enum reproducibility confirmer_repeat(struct confirmer *confirmer, const struct tester *tester,
                                      const struct testcase *testcase) {
  return repeat(confirmer, tester, testcase, TESTS_FOR_FLAKINESS);
}

// Returns a copy of the tester that compiles to the end and makes every check of validity. A
// library may still compile in place of the real tool.
static struct tester without_shortcuts(const struct tester *tester) {
  struct tester plain = *tester;
  struct run_request *run = &plain.setup.run;
  run->fidelity = run->fidelity == RUN_FAST ? RUN_WHOLE : run->fidelity;
  run->extent = run->extent == TO_FIRST_ERROR ? TO_THE_END : run->extent;
  plain.setup.trusts_repair = false;
  return plain;
}

struct tester confirming_tester(const struct tester *tester) {
  struct tester confirming = without_shortcuts(tester);
  confirming.setup.run.fidelity = RUN_REAL;
  confirming.setup.is_confirming = true;
  return confirming;
}

void confirmation_prepare(const struct tester *tester, const struct command *command) {
  struct tester confirming = confirming_tester(tester);
  if (tester->interests->traits & TRAIT_WANTS_FAILURE)
    toolchain_prepare_run(confirming.setup.toolchain, command, &confirming.setup.run);
}

// Whether one successful test is too little to trust. A failure with a message comes from a check
// in the compiler, and repeats. A signal, a script, or a wrapper that could not be a fork server
// may answer at random.
static bool may_be_flaky(const struct tester *tester, const struct testcase *testcase) {
  enum failure_kind kind = testcase->failure.kind;
  return tester->interests->traits & TRAIT_RUNS_PROGRAMS ||
         (tester->setup.run.fidelity == RUN_REAL && kind != FAILURE_HANG) ||
         failure_is_by_signal(kind);
}

enum reproducibility confirmer_confirm(struct confirmer *confirmer, const struct tester *tester,
                                       const struct testcase *testcase) {
  double started = clock_seconds();
  struct tester confirming = confirming_tester(tester), own = without_shortcuts(tester);
  enum reproducibility seen = repeat(confirmer, &confirming, testcase, 1);
  // The real tool has had its word, so the repeats may use the search's own, faster way to compile.
  if (seen == FAILS_ALWAYS && may_be_flaky(tester, testcase)) {
    enum reproducibility again = repeat(confirmer, &own, testcase, TESTS_AFTER_SUCCESS);
    seen = again == FAILS_SOMETIMES || again == FAILS_NEVER ? FAILS_SOMETIMES : FAILS_ALWAYS;
  }
  // One miss may be chance. The values below FAILS_NEVER say that some of the repeats have failed.
  if (seen == FAILS_NEVER && confirmer_repeat(confirmer, &confirming, testcase) < FAILS_NEVER)
    seen = FAILS_SOMETIMES;
  confirmer->seconds += clock_seconds() - started;
  return seen;
}

void confirmer_free(struct confirmer *confirmer) {
  free(confirmer->obstacle);
  if (confirmer->is_in_grace_period)
    alarm_finish(&confirmer->grace_alarm);
}
