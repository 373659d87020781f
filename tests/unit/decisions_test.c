// The pure decisions of a reduction and its analyses: escalation, budgets, and the guilty pass.
#include "analysis/first_bad_pass.h"
#include "reduce/escalation.h"
#include "support/clock.h"
#include "toolchain/budget.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void each_trouble_gets_the_cheapest_mode_that_can_help(void **state) {
  (void)state;
  static const struct {
    enum fidelity from;
    enum trouble trouble;
    struct mode to;
  } rows[] = {
      {RUN_FAST, TROUBLE_SHORTCUT_HIDES, {RUN_WHOLE, true, true, false, PRINT_TRUSTED, 0, 0}},
      {RUN_FAST, TROUBLE_MAY_NOT_END, {RUN_FAST, true, false, false, PRINT_TRUSTED, 0, 0}},
      {RUN_FAST, TROUBLE_LOST_IN_PRINT, {RUN_WHOLE, true, true, false, PRINT_RETRIED, 0, 0}},
      {RUN_REAL, TROUBLE_LOST_IN_PRINT, {RUN_REAL, true, true, false, PRINT_RETRIED, 0, 0}},
      {RUN_FAST, TROUBLE_FLAKY, {RUN_FAST, false, false, false, PRINT_TRUSTED, 0, 3}},
      {RUN_FAST, TROUBLE_UNCONFIRMED, {RUN_REAL, true, true, true, PRINT_TRUSTED, 0, 0}},
      {RUN_REAL, TROUBLE_UNCONFIRMED, {RUN_REAL, true, true, true, PRINT_TRUSTED, 0, 0}},
      {RUN_FAST, TROUBLE_NOT_CURED, {RUN_FAST, false, false, false, PRINT_TRUSTED, 1, 0}},
  };
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    struct mode mode = {.fidelity = rows[i].from};
    assert_false(escalate(&mode, TROUBLE_NONE, true));
    assert_true(escalate(&mode, rows[i].trouble, true));
    assert_int_equal(mode.fidelity, rows[i].to.fidelity);
    assert_int_equal(mode.runs_to_end, rows[i].to.runs_to_end);
    assert_int_equal(mode.distrusts_repair, rows[i].to.distrusts_repair);
    assert_int_equal(mode.confirms_each_step, rows[i].to.confirms_each_step);
    assert_int_equal(mode.print_care, rows[i].to.print_care);
    assert_int_equal(mode.held_cures, rows[i].to.held_cures);
    assert_int_equal(mode.extra_tries, rows[i].to.extra_tries);
  }
}

static void a_lost_print_goes_to_the_real_tool_only_if_the_heap_may_matter(void **state) {
  (void)state;
  struct mode mode = {.fidelity = RUN_FAST};
  assert_true(escalate(&mode, TROUBLE_LOST_IN_PRINT, false));
  assert_true(escalate(&mode, TROUBLE_LOST_IN_PRINT, false));
  assert_int_equal(mode.print_care, PRINT_WITH_USE_ORDER);
  assert_false(escalate(&mode, TROUBLE_LOST_IN_PRINT, false));
  assert_true(escalate(&mode, TROUBLE_LOST_IN_PRINT, true));
  assert_int_equal(mode.print_care, PRINT_IN_REAL_TOOL);
  assert_int_equal(mode.fidelity, RUN_REAL);
  assert_false(escalate(&mode, TROUBLE_LOST_IN_PRINT, true));
}

// Follows every sequence of troubles, and returns the length of the longest.
static unsigned most_retries(struct mode mode, unsigned so_far) {
  assert_in_range(so_far, 0, 20);
  unsigned most = so_far;
  for (enum trouble trouble = 0; trouble < TROUBLE_COUNT; trouble++) {
    struct mode next = mode;
    if (!escalate(&next, trouble, true))
      continue;
    assert_true(next.fidelity >= mode.fidelity && next.runs_to_end >= mode.runs_to_end &&
                next.distrusts_repair >= mode.distrusts_repair &&
                next.confirms_each_step >= mode.confirms_each_step &&
                next.print_care >= mode.print_care && next.extra_tries >= mode.extra_tries);
    unsigned length = most_retries(next, so_far + 1);
    most = length > most ? length : most;
  }
  return most;
}

static void no_sequence_of_troubles_lowers_the_mode_or_goes_on_for_ever(void **state) {
  (void)state;
  assert_int_equal(most_retries((struct mode){.fidelity = RUN_FAST}, 0), 6 + MAX_HELD_CURES);
}

static void only_a_watched_first_test_has_no_time_limit(void **state) {
  (void)state;
  static const struct {
    enum purpose purpose;
    bool seeks_hang;
    double timeout, seconds;
  } rows[] = {{PURPOSE_WATCHED_TEST, false, 0, NO_LIMIT},
              {PURPOSE_WATCHED_TEST, true, 0, 3},
              {PURPOSE_WATCHED_TEST, false, 7, 7},
              {PURPOSE_UNATTENDED_TEST, false, 0, 40},
              {PURPOSE_CANDIDATE, false, 0, 30},
              {PURPOSE_CANDIDATE, false, 100, 100},
              {PURPOSE_PROBE, false, 100, 23},
              {PURPOSE_PROBE, false, 1, 1},
              {PURPOSE_PROBE, true, 100, 100}};
  for (size_t i = 0; i < COUNT_OF(rows); i++) {
    struct budget budget = budget_for(rows[i].purpose, &(struct asked_limits){rows[i].timeout, 0},
                                      (struct workload){1 << 20, 2, rows[i].seeks_hang});
    assert_true(budget.seconds == rows[i].seconds);
    assert_int_equal(budget.memory_mb, 4196);
  }
  struct budget reading =
      budget_for(PURPOSE_READING, &(struct asked_limits){0.1, 1}, (struct workload){0});
  assert_true(reading.processor_seconds == 20);
  assert_int_equal(reading.memory_mb, 4096);
}

static enum code_state state_in_word(void *word, size_t pass) {
  char letter = ((const char *)word)[pass];
  return letter == 'B' ? CODE_BAD : letter == '?' ? CODE_UNKNOWN : CODE_GOOD;
}

// Returns -1 if the search has no answer.
static int first_bad_in(const char *word, bool stays_bad) {
  size_t first;
  return first_bad_pass(
             &(struct pass_sequence){strlen(word), state_in_word, (void *)word, stays_bad}, &first)
             ? (int)first
             : -1;
}

static void the_first_bad_pass_is_found_even_if_a_later_one_hides_it(void **state) {
  (void)state;
  assert_int_equal(first_bad_in(".B.....B", false), 1);
  assert_int_equal(first_bad_in("....", false), 4);
  assert_int_equal(first_bad_in("", false), 0);
  assert_int_equal(first_bad_in(".?B", false), -1);
  assert_int_equal(first_bad_in("??...BBB", true), 5);
  assert_int_equal(first_bad_in("BBB", true), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_trouble_gets_the_cheapest_mode_that_can_help),
      cmocka_unit_test(a_lost_print_goes_to_the_real_tool_only_if_the_heap_may_matter),
      cmocka_unit_test(no_sequence_of_troubles_lowers_the_mode_or_goes_on_for_ever),
      cmocka_unit_test(only_a_watched_first_test_has_no_time_limit),
      cmocka_unit_test(the_first_bad_pass_is_found_even_if_a_later_one_hides_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
