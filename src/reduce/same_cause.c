#include "reduce/same_cause.h"

#include "reduce/control.h"
#include "syntax/operations.h"

// Each further cause costs a reduction.
enum { MAX_CAUSES = 8 };

static struct list shapes_in(const struct testcase *result) {
  FREED_BY(list_free) struct list operations = operations_in(result->module.data, "");
  return operation_shapes(&operations);
}

// Takes one result's operations after another out of the origin, and reduces what still fails,
// until it is cured. `later` gets those that the first result does not have.
static enum control exhaust_causes(struct minimizer *minimizer, struct baseline *baseline,
                                   const struct testcase *origin, const bool *enabled,
                                   struct list *later) {
  FREED_BY(list_free) struct list all = shapes_in(&minimizer->current);
  for (size_t causes = 1, known = 0; all.count > known; causes++) {
    FREED_BY(testcase_free) struct testcase rest = {0};
    enum control control = control_run(baseline, &minimizer->tester, origin, &all, &rest);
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
  return CONTROL_STILL_FAILS; // the cause is no operation, but a type, a variable or a branch
}

bool same_cause_ensure(struct minimizer *minimizer, struct baseline *baseline,
                       const struct testcase *origin, const bool *enabled,
                       struct list *other_causes, struct list *notes) {
  FREED_BY(testcase_free) struct testcase first = testcase_copy(&minimizer->current);
  FREED_BY(list_free) struct list later = {0};
  bool may_save = minimizer->may_save;
  minimizer->may_save = false;
  enum control control = exhaust_causes(minimizer, baseline, origin, enabled, &later);
  minimizer->may_save = may_save;
  // The first result stands if the origin fails with its operations alone.
  if (control == CONTROL_CURED && later.count &&
      control_run(baseline, &minimizer->tester, origin, &later, NULL) == CONTROL_CURED) {
    while (minimizer->checkpoints.count > 1) // they led to the other cause
      testcase_free(&minimizer->checkpoints.items[--minimizer->checkpoints.count]);
  } else {
    testcase_take(&minimizer->current, &first);
    if (control == CONTROL_CURED)
      list_add_all(other_causes, &later);
  }
  if (control == CONTROL_UNTESTED)
    list_adopt_once(notes, xstrdup("the result has the input's message, but it could not be shown "
                                   "to have the input's cause"));
  return !minimizer->error && !cancel_is_fired(minimizer->cancel);
}
