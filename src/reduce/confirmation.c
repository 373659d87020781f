#include "reduce/confirmation.h"

#include "process/thread_pool.h"
#include "support/clock.h"

// What is left for confirming once the user wants the run to end.
static const double last_moment_seconds = 0.6;
enum { TESTS_AFTER_SUCCESS = 2, TESTS_IN_DOUBT = 8 };

const struct cancel *confirmer_cancel(struct confirmer *confirmer) {
  if (!confirmer->is_last_moment && cancel_is_fired(confirmer->cancel)) {
    confirmer->is_last_moment = true;
    alarm_start(&confirmer->last_moment, NULL, last_moment_seconds);
  }
  return confirmer->is_last_moment ? &confirmer->last_moment.cancel : confirmer->cancel;
}

struct repetition {
  const struct tester *tester;
  const struct testcase *testcase;
  const struct cancel *cancel;
  atomic_uint kept, missed, endless;
  char *obstacle; // of the first test
};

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
    atomic_fetch_add(test.verdict == VERDICT_KEEPS ? &repetition->kept : &repetition->missed, 1);
  else if (index == 0 && !cancel_is_fired(repetition->cancel))
    repetition->obstacle = test_describe(repetition->tester, &test);
}

static enum constancy repeat(struct confirmer *confirmer, const struct tester *tester,
                             const struct testcase *testcase, size_t times) {
  struct repetition repetition = {tester, testcase, confirmer_cancel(confirmer), 0, 0, 0, NULL};
  pool_for_each(confirmer->baseline->settings->jobs, times, test_once, &repetition);
  replace_string(&confirmer->obstacle, repetition.obstacle);
  if (!repetition.kept && !repetition.missed)
    return repetition.cancel != confirmer_cancel(confirmer) ? repeat(confirmer, tester, testcase, 1)
                                                            : UNTESTED;
  if (repetition.endless && !repetition.kept)
    return NEVER_ENDS;
  return !repetition.missed ? FAILS_ALWAYS : repetition.kept ? FAILS_SOMETIMES : FAILS_NEVER;
}

enum constancy confirmer_repeat(struct confirmer *confirmer, const struct tester *tester,
                                const struct testcase *testcase) {
  return repeat(confirmer, tester, testcase, TESTS_IN_DOUBT);
}

struct tester confirmer_tester(const struct confirmer *confirmer, const struct tester *tester) {
  const struct baseline *baseline = confirmer->baseline;
  return settings_have(baseline->settings, TRAIT_COMPILES)
             ? tester_with_compiler(
                   tester, compiler_prefer_binary(&tester->setup.compiler, &baseline->command))
             : *tester;
}

// A message comes from a check in the compiler; a signal, a script or a wrapper may come from
// anywhere.
static bool may_be_flaky(const struct baseline *baseline, const struct tester *tester,
                         const struct testcase *testcase) {
  enum failure_kind kind = testcase->failure.kind;
  return tester->interests->traits & TRAIT_RUNS_PROGRAMS ||
         (!tester->setup.compiler.kind->is_engine && !baseline->warm && kind != FAILURE_HANG) ||
         kind == FAILURE_SEGFAULT || kind == FAILURE_SIGNAL;
}

enum constancy confirmer_confirm(struct confirmer *confirmer, const struct tester *tester,
                                 const struct testcase *testcase) {
  double started = clock_seconds();
  struct standby *standby = confirmer->baseline->standby;
  struct tester confirming = confirmer_tester(confirmer, tester),
                own = confirmer->baseline->warm ? *tester : tester_without_shortcuts(tester);
  struct tester first =
      standby ? tester_with_compiler(&confirming, standby_compiler(standby)) : confirming;
  enum constancy constancy = repeat(confirmer, &first, testcase, 1);
  if (constancy == FAILS_ALWAYS && may_be_flaky(confirmer->baseline, tester, testcase)) {
    enum constancy again = repeat(confirmer, &own, testcase, TESTS_AFTER_SUCCESS);
    constancy = again == FAILS_SOMETIMES || again == FAILS_NEVER ? FAILS_SOMETIMES : FAILS_ALWAYS;
  }
  if (constancy == FAILS_NEVER && confirmer_repeat(confirmer, &confirming, testcase) < FAILS_NEVER)
    constancy = FAILS_SOMETIMES;
  confirmer->seconds += clock_seconds() - started;
  return constancy;
}

void confirmer_free(struct confirmer *confirmer) {
  free(confirmer->obstacle);
  if (confirmer->is_last_moment)
    alarm_finish(&confirmer->last_moment);
}
