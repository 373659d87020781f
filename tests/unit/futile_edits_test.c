// When a long search skips an edit that it has tested before.
#include "reduce/futile_edits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static uint64_t shape_of(const char *module) {
  return module_shape(&(struct text){(char *)module, strlen(module), 0});
}

// Returns the number of the edit that removes `line` from between the other lines.
static uint64_t removal(const char *before, const char *line, const char *after) {
  FREED char *with = xformat("%s%s%s", before, line, after),
             *without = xformat("%s%s", before, after);
  return shape_of(without) - shape_of(with);
}

static void an_edit_is_known_by_its_neighbours_and_not_by_numbers_in_names(void **state) {
  (void)state;
  uint64_t edit = removal("  far\n  a\n  b %v1\n", "  gone %v2\n", "  c\n  d\n");
  assert_int_equal(edit, removal("  changed\n  a\n  b %v7\n", "  gone %v8\n", "  c\n  d\n  e\n"));
  assert_int_not_equal(edit, removal("  far\n  a\n  other %v1\n", "  gone %v2\n", "  c\n  d\n"));
  assert_int_not_equal(edit, removal("  far\n  a\n  b %v1\n", "  gone %v2, 5\n", "  c\n  d\n"));
}

static void another_argument_of_the_function_makes_no_other_edit(void **state) {
  (void)state;
  assert_int_equal(shape_of("define @f(i32 %a1, i8 %b) {\n") - shape_of("define @f(i32 %a1) {\n"),
                   shape_of("define @f(ptr %p, i32 %a2, i8 %b) {\n") -
                       shape_of("define @f(ptr %p, i32 %a2) {\n"));
}

static void only_a_long_search_skips_and_only_in_a_later_module_of_like_size(void **state) {
  (void)state;
  enum { EARLY = 2, LATE = 2000 };
  struct futile_edits edits = {.lock = PTHREAD_MUTEX_INITIALIZER};
  futile_edits_advance(&edits, 100);
  for (uint64_t edit = EARLY; edit <= LATE; edit += 2)
    futile_edits_note(&edits, edit);
  assert_false(futile_edits_has(&edits, LATE));
  futile_edits_advance(&edits, 99);
  assert_true(futile_edits_has(&edits, LATE));
  assert_false(futile_edits_has(&edits, EARLY));
  assert_false(futile_edits_has(&edits, LATE + 2));
  futile_edits_advance(&edits, 70);
  assert_false(futile_edits_has(&edits, LATE));
  futile_edits_advance(&edits, 150);
  assert_false(futile_edits_has(&edits, LATE));
  futile_edits_clear(&edits);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(an_edit_is_known_by_its_neighbours_and_not_by_numbers_in_names),
      cmocka_unit_test(another_argument_of_the_function_makes_no_other_edit),
      cmocka_unit_test(only_a_long_search_skips_and_only_in_a_later_module_of_like_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
