// How triage files failing inputs under bugs, with fakes for the reductions and the controls. The
// first letter of an input's path is the operation that causes its failure. An input whose path
// starts with "-" cannot be reduced.
#include "triage/reduce_groups.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct symptom strong = {.id = "000000000002",
                                .bug_id = "000000000002",
                                .signature = "cannot select",
                                .family = "a"},
                      weak = {.id = "000000000003",
                              .bug_id = "000000000003",
                              .signature = "segfault",
                              .family = "b",
                              .is_weak = true};
static struct list reductions; // The paths of the inputs that were reduced, in order.

static struct entry_reduction fake_reduce(struct batch *batch, const struct entry *entry,
                                          const struct list *reported, size_t jobs) {
  (void)batch, (void)reported;
  if (!jobs)
    return (struct entry_reduction){.status = BUG_PENDING};
  list_add(&reductions, entry->path);
  if (*entry->path == '-')
    return (struct entry_reduction){BUG_NOT_REDUCED, .message = xstrdup("it comes and goes")};
  struct entry_reduction reduced = {BUG_REDUCED, .id = entry->symptom->is_weak
                                                           ? xstrndup(entry->path, 1)
                                                           : xstrdup(entry->symptom->id)};
  list_adopt(&reduced.operations, xstrndup(entry->path, 1));
  return reduced;
}

static enum evidence fake_evidence(struct batch *batch, const struct entry *entry,
                                   const struct list *operations, const struct list *other_causes,
                                   bool may_work) {
  (void)batch, (void)other_causes;
  return !may_work                               ? EVIDENCE_PENDING
         : *operations->items[0] == *entry->path ? EVIDENCE_SAME_BUG
                                                 : EVIDENCE_NONE;
}

struct scenario {
  const struct symptom *symptom;
  const char *paths; // A path's length is the size of its input.
  struct known known;
  size_t shard_count; // This run is the first shard. 0 stands for a whole run.
};

// `bugs` has "ID STATUS: PATH..." for each bug.
static void expect_grouping(struct scenario scenario, const char *reduced, const char *bugs) {
  struct settings settings = {.jobs = 1};
  struct triage_options options = {&settings, .shard = 1,
                                   .shard_count = scenario.shard_count ? scenario.shard_count : 1};
  struct batch batch = {&options, .known = scenario.known};
  FREED_BY(list_free) struct list paths = list_split(scenario.paths, " "), lines = {0};
  FOR_ITEMS(path, paths)
    ARRAY_PUSH(batch.corpus,
               (struct entry){*path, .status = ENTRY_FAILS, .symptom = scenario.symptom,
                              .instructions = strlen(*path)});
  reduce_groups(&batch, &(struct entry_worker){fake_reduce, fake_evidence});
  FOR_ITEMS(bug, batch.bugs) {
    struct text line = {0};
    text_format(&line, "%s %s:", (*bug)->id, bug_status_name((*bug)->status));
    FOR_ITEMS(entry, (*bug)->entries)
      text_format(&line, " %s", (*entry)->path);
    list_adopt(&lines, text_take(&line));
    bug_free(*bug);
  }
  FREED char *order = list_join(&reductions, " "), *filed = list_join(&lines, "; ");
  list_free(&reductions);
  free(batch.bugs.items);
  free(batch.corpus.items);
  assert_string_equal(order, reduced);
  assert_string_equal(filed, bugs);
  assert_int_equal(batch.is_partial, strstr(bugs, "pending") != NULL);
}

static void a_strong_signature_costs_one_reduction_of_its_smallest_input(void **state) {
  (void)state;
  expect_grouping((struct scenario){&strong, .paths = "aaa b cc"}, "b",
                  "000000000002 reduced: aaa b cc");
  expect_grouping((struct scenario){&strong, .paths = "- aaa cc"}, "- cc",
                  "000000000002 reduced: - aaa cc");
}

static void a_weak_signature_costs_one_reduction_for_each_cause(void **state) {
  (void)state;
  expect_grouping((struct scenario){&weak, .paths = "a a2 b33 b4"}, "a b4",
                  "a reduced: a a2; b reduced: b33 b4");
}

static void a_group_is_given_up_after_five_misses_in_a_row(void **state) {
  (void)state;
  expect_grouping((struct scenario){&weak, .paths = "-1 -2 -3 -4 -5 -6"}, "-1 -2 -3 -4 -5",
                  "000000000003 not-reduced: -1 -2 -3 -4 -5 -6");
}

static void a_known_bug_is_not_reduced_and_hides_no_other_cause(void **state) {
  (void)state;
  struct known_failure same = {.id = "000000000002"},
                       of_a = {"a", "000000000003", .operations = {(char *[]){"a"}, 1}};
  expect_grouping((struct scenario){&strong, "a b", .known = {&same, 1}}, "",
                  "000000000002 known: a b");
  expect_grouping((struct scenario){&weak, "a1 b1", .known = {&of_a, 1}}, "b1",
                  "a known: a1; b reduced: b1");
}

static void a_group_of_another_shard_is_left_pending(void **state) {
  (void)state;
  expect_grouping((struct scenario){&strong, "a", .shard_count = 2}, "a",
                  "000000000002 reduced: a");
  expect_grouping((struct scenario){&weak, "a", .shard_count = 2}, "", "000000000003 pending: a");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_strong_signature_costs_one_reduction_of_its_smallest_input),
      cmocka_unit_test(a_weak_signature_costs_one_reduction_for_each_cause),
      cmocka_unit_test(a_group_is_given_up_after_five_misses_in_a_row),
      cmocka_unit_test(a_known_bug_is_not_reduced_and_hides_no_other_cause),
      cmocka_unit_test(a_group_of_another_shard_is_left_pending),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
