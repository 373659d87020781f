#include "reduce/same_cause.h"

#include "format/formats.h"
#include "reduce/control.h"
#include "syntax/operations.h"

// Each further cause costs a reduction.
enum { MAX_CAUSES = 8 };

// Returns the shapes of the operations in all functions of the result. A control recognizes the
// same operations in the origin by their shapes; see syntax/operations.h.
static struct list shapes_in(const struct testcase *result) {
  FREED_BY(list_free)
  struct list operations = format_of(result->command)->operations(result->module.data, "");
  return operation_shapes(&operations);
}

static enum control control_without(const struct minimizer *minimizer,
                                    const struct testcase *origin, const struct list *shapes,
                                    struct testcase *rest) {
  struct tester tester = minimizer_tester_for_edits_of(minimizer, origin);
  return control_run(minimizer->editor, &tester, origin, shapes, minimizer->cancel, rest);
}

// Removes the result's operations from the origin, reduces what still fails, and repeats this with
// each new result until the origin is cured. `later` gets the shapes of the operations that the
// first result does not have.
static enum control exhaust_causes(struct minimizer *minimizer, const struct testcase *origin,
                                   const bool *enabled, struct list *later) {
  FREED_BY(list_free) struct list all = shapes_in(&minimizer->current);
  for (size_t causes = 1, known = 0; all.count > known; causes++) {
    FREED_BY(testcase_free) struct testcase rest = {0};
    enum control control = control_without(minimizer, origin, &all, &rest);
    if (control != CONTROL_STILL_FAILS)
      return control;
    if (causes == MAX_CAUSES || !minimizer_begin_at(minimizer, &rest) ||
        !minimizer_run(minimizer, enabled))
      return CONTROL_UNTESTED;
    known = all.count;
    FREED_BY(list_free) struct list found = shapes_in(&minimizer->current);
    for (size_t i = 0; i < found.count; i++)
      if (list_adopt_once(&all, xstrdup(found.items[i])))
        list_add(later, found.items[i]);
  }
  return CONTROL_STILL_FAILS; // The cause is not an operation, but a type, a variable or a branch.
}

bool same_cause_ensure(struct minimizer *minimizer, const struct testcase *origin,
                       const bool *enabled, struct list *other_causes, struct list *notes) {
  FREED_BY(testcase_free) struct testcase first = testcase_copy(&minimizer->current);
  FREED_BY(list_free) struct list later = {0};
  // The further reductions are only experiments, and must not overwrite the saved result.
  bool may_save = minimizer->may_save;
  minimizer->may_save = false;
  enum control control = exhaust_causes(minimizer, origin, enabled, &later);
  minimizer->may_save = may_save;
  // The first result stands if the origin still fails without the later results' operations.
  // Otherwise the last result takes its place.
  if (control == CONTROL_CURED && later.count &&
      control_without(minimizer, origin, &later, NULL) == CONTROL_CURED) {
    while (minimizer->checkpoints.count > 1) // The later checkpoints led to the wrong cause.
      testcase_free(&minimizer->checkpoints.items[--minimizer->checkpoints.count]);
  } else {
    testcase_take(&minimizer->current, &first);
    if (control == CONTROL_CURED)
      list_add_all(other_causes, &later);
  }
  if (control == CONTROL_UNTESTED)
    list_adopt_once(notes,
                    xstrdup("the result has the input's message, but it could not be shown to have "
                            "the input's cause; attach the input to your report too"));
  return !minimizer->error && !cancel_is_fired(minimizer->cancel);
}
