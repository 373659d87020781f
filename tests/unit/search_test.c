// Properties of the search, against seeded fake bugs.
#include "fake_search.h"
#include "random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { BUGS = 150 };

static struct fake_bug random_bug(uint64_t seed) {
  struct fake_bug bug = {.seed = seed};
  bug.elements = 1 + random_below(&seed, seed % 10 ? 80 : 500);
  bug.needed = random_below(&seed, 12);
  bug.quorum = random_below(&seed, 2) * random_below(&seed, 1 + bug.elements / 3);
  bug.quirks = random_below(&seed, 2) * random_below(&seed, bug.elements);
  return bug;
}

static void ends_with_the_failure_and_nothing_that_can_go(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < BUGS; seed++) {
    struct fake_bug bug = random_bug(seed);
    struct fake_outcome outcome = fake_reduce(&bug, 2, 0);
    assert_true(outcome.finished);
    assert_true(outcome.keeps_failure);
    // A long search ends early, when it gains little.
    assert_true(outcome.is_minimal || outcome.tests > 500);
  }
}

static void gives_one_result_for_any_number_of_workers(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < BUGS; seed++) {
    struct fake_bug bug = random_bug(seed);
    uint64_t alone = fake_reduce(&bug, 1, 0).hash;
    // Each count gets its turn, and the largest every time.
    const size_t counts[] = {2 + seed % (FAKE_MAX_WORKERS - 1), 3, FAKE_MAX_WORKERS};
    for (size_t i = 0; i < 3; i++) {
      struct fake_outcome outcome = fake_reduce(&bug, counts[i], 0);
      assert_int_equal(outcome.hash, alone);
      assert_in_range(outcome.most_running, 1, counts[i]);
    }
  }
}

static void never_asks_twice_about_one_module(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < BUGS; seed++) {
    struct fake_bug bug = random_bug(seed);
    assert_int_equal(fake_reduce(&bug, 1 + seed % 8, 0).repeats, 0);
  }
}

static void holds_the_failure_whenever_it_is_stopped(void **state) {
  (void)state;
  struct fake_bug bug = {.seed = 1, .elements = 200, .needed = 6, .quorum = 20, .quirks = 20};
  for (size_t verdicts = 1; verdicts < 100; verdicts++) {
    struct fake_outcome outcome = fake_reduce(&bug, 4, verdicts);
    assert_false(outcome.finished);
    assert_true(outcome.keeps_failure);
  }
}

static void needs_few_tests_for_one_site_among_many(void **state) {
  (void)state;
  struct fake_outcome outcome =
      fake_reduce(&(struct fake_bug){.seed = 3, .elements = 100000, .needed = 1}, 1, 0);
  assert_int_equal(outcome.left, 1);
  // The pass that tries its sites one at a time has a hundredth of them.
  assert_in_range(outcome.tests, 1, 1200);
}

static void is_six_times_faster_with_sixteen_workers(void **state) {
  (void)state;
  struct fake_bug bug = {.seed = 1, .elements = 2000, .needed = 60, .quorum = 150, .quirks = 100};
  assert_true(fake_reduce(&bug, 1, 0).seconds >= 6 * fake_reduce(&bug, 16, 0).seconds);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(ends_with_the_failure_and_nothing_that_can_go),
      cmocka_unit_test(gives_one_result_for_any_number_of_workers),
      cmocka_unit_test(never_asks_twice_about_one_module),
      cmocka_unit_test(holds_the_failure_whenever_it_is_stopped),
      cmocka_unit_test(needs_few_tests_for_one_site_among_many),
      cmocka_unit_test(is_six_times_faster_with_sixteen_workers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
