// The order of trials in a large module and in a long search.
#include "search/schedule.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { POLISH, CUT, PASSES, MAX_SITES = 1000 };
static const struct pass_info passes[PASSES] = {
    [POLISH] = {"polish", MODE_SETS, .keeps_code = true}, [CUT] = {"cut", MODE_SETS}};

// Both passes have a site for each unit of the module's size.
static size_t list(void *size, size_t pass, const uint32_t **weights) {
  static const uint32_t equal[MAX_SITES];
  (void)pass;
  *weights = equal;
  return *(size_t *)size;
}

static uint64_t size_of(void *size) {
  return *(size_t *)size;
}

// What a walk through the schedule has met. A part is a trial with only some of a pass's sites, and
// `last_part` is the last one of the first round.
struct walk {
  size_t rounds[PASSES], first_part[PASSES], last_part[PASSES];
};

// Walks to the end of the schedule. Only the first trial of a single site of CUT wins.
static struct walk walk_module(size_t size) {
  struct search_host host = {&size, .list = list, .size = size_of};
  struct schedule schedule = {&host, passes, PASSES, .lists = (struct site_list[PASSES]){{0}}};
  struct cursor cursor = {0};
  struct walk walk = {0};
  bool has_won = false;
  for (struct site_range chunk; schedule_next(&schedule, &cursor, &chunk);) {
    size_t pass = cursor.pass, sites = chunk.end - chunk.begin;
    walk.rounds[pass] += sites == size;
    if (sites < size && !walk.first_part[pass])
      walk.first_part[pass] = cursor.trials;
    if (sites < size && walk.rounds[POLISH] == 1)
      walk.last_part[pass] = cursor.trials;
    if (pass == CUT && sites == 1 && !has_won) {
      has_won = true;
      size--;
      schedule_rebase(&schedule, &cursor);
    }
  }
  return walk;
}

static void a_large_module_is_cut_before_it_is_polished_in_parts(void **state) {
  (void)state;
  struct walk small = walk_module(50), large = walk_module(150);
  assert_true(small.first_part[POLISH] < small.first_part[CUT]);
  assert_true(large.first_part[POLISH] > large.last_part[CUT]);
  assert_int_not_equal(large.last_part[CUT], 0);
}

static void a_long_search_that_gains_little_is_only_polished_again(void **state) {
  (void)state;
  struct walk brief = walk_module(50), lengthy = walk_module(MAX_SITES);
  assert_int_equal(brief.rounds[CUT], 2);
  assert_int_equal(lengthy.rounds[CUT], 1);
  assert_int_equal(lengthy.rounds[POLISH], 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_large_module_is_cut_before_it_is_polished_in_parts),
      cmocka_unit_test(a_long_search_that_gains_little_is_only_polished_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
