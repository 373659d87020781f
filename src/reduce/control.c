#include "reduce/control.h"

#include <string.h>

// Returns the current module without the instructions whose operations have one of the shapes.
static struct candidate candidate_without(struct editor *editor, const struct list *shapes,
                                          const struct tester *tester) {
  FREED_BY(list_free) struct list labels = {0};
  FREED_ITEMS ARRAY(struct site_range) ranges = {0};
  editor_count_sites(editor, DERIVE_WITHOUT_OPERATIONS, &labels);
  for (uint32_t site = 0; site < labels.count; site++)
    if (list_contains(shapes, labels.items[site]))
      ARRAY_PUSH(ranges, (struct site_range){site, site + 1});
  struct trial trial = {.pass = DERIVE_WITHOUT_OPERATIONS, ranges.items, ranges.count};
  return ranges.count ? editor->kind->make(editor, &trial, &tester->setup.run)
                      : editor->kind->unchanged(editor);
}

// Returns the function in which the current module fails without the operations, or NULL if it does
// not fail. Only a stack dump names the function for sure.
static char *dump_failing_function(struct editor *editor, const struct tester *tester,
                                   const struct list *shapes, const struct cancel *cancel) {
  struct tester dumping = *tester;
  dumping.setup.run.needs_stack_dump = true;
  FREED_BY(test_free) struct test test = test_of(candidate_without(editor, shapes, &dumping));
  tester_run(&dumping, &test, NULL, cancel);
  return test.verdict == VERDICT_INTERESTING ? xstrdup(test.compilation.failure.function) : NULL;
}

// Whether the module fails in another function once the operations are gone, as a later function
// may fail with the same message. `seen` is the failure without the operations.
static bool fails_in_other_function(struct editor *editor, const struct tester *tester,
                                    const struct list *shapes, const struct failure *seen,
                                    const struct cancel *cancel) {
  const struct testcase *origin = editor->current;
  FREED char *before = origin->has_failure && *origin->failure.function
                           ? xstrdup(origin->failure.function)
                           : dump_failing_function(editor, tester, &(struct list){0}, cancel),
             *after = seen->function && *seen->function
                          ? xstrdup(seen->function)
                          : dump_failing_function(editor, tester, shapes, cancel);
  return before && after && strcmp(before, after) != 0;
}

enum control control_run(struct editor *editor, const struct tester *tester,
                         const struct testcase *origin, const struct list *shapes,
                         const struct cancel *cancel, struct testcase *rest) {
  FREED char *error = NULL;
  if (!editor_set_current(editor, origin, &no_edit_policy, cancel, &error))
    return CONTROL_UNTESTED;
  FREED_BY(test_free) struct test test = test_of(candidate_without(editor, shapes, tester));
  tester_run(tester, &test, NULL, cancel);
  if (test.verdict == VERDICT_NOT_RUN || test.verdict == VERDICT_INVALID)
    return CONTROL_UNTESTED;
  // A candidate has no module of its own if the origin has none of the operations. A failure that
  // has moved to another function is a different one, and so counts as a cure.
  bool is_edited = test.candidate.testcase.module.data;
  if (test.verdict != VERDICT_INTERESTING ||
      (is_edited && origin->facts.functions > 1 &&
       fails_in_other_function(editor, tester, shapes, &test.compilation.failure, cancel)))
    return CONTROL_CURED;
  if (rest)
    *rest = testcase_copy(is_edited ? &test.candidate.testcase : origin);
  return CONTROL_STILL_FAILS;
}
