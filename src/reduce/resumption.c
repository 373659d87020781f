// Chooses the test case from which a reduction searches again after its mode was raised. reducer.h
// declares the entry point.
#include "diagnostics/failure.h"
#include "interest/interest.h"
#include "interest/tester.h"
#include "process/cancel.h"
#include "reduce/confirmation.h"
#include "reduce/cure_check.h"
#include "reduce/escalation.h"
#include "reduce/minimizer.h"
#include "reduce/reducer.h"
#include "search/search_host.h"
#include "toolchain/testcase.h"

#include <string.h>

static void expect_flakiness(struct reducer *reducer) {
  escalate(&reducer->mode, TROUBLE_FLAKY, /*real_heap_may_matter=*/false);
  stages_apply_mode(reducer);
}

enum haste { MAY_TAKE_LONG, MUST_END_SOON };

// Drops the checkpoints from the end that the tester rejects, but never the first, which is the
// input. Returns the last one that is left.
static const struct testcase *last_kept_checkpoint(struct minimizer *minimizer, enum haste haste) {
  const double least_seconds = 0.5, factor = 3;
  struct testcases *steps = &minimizer->checkpoints;
  struct tester tester = minimizer->tester;
  for (; steps->count > 1; testcase_free(&steps->items[--steps->count])) {
    const struct testcase *step = &steps->items[steps->count - 1];
    if (haste == MUST_END_SOON)
      tester.setup.run.budget.processor_seconds = least_seconds + factor * step->processor_seconds;
    FREED_BY(test_free)
    struct test test = tester_run_module(&tester, step->command, &step->module, minimizer->cancel);
    if (test.verdict == VERDICT_INTERESTING || cancel_is_fired(minimizer->cancel))
      break;
  }
  return &steps->items[steps->count - 1];
}

// Returns the last checkpoint on which the compiler ends, or NULL if that is the current module and
// so needs no new search.
static const struct testcase *last_checkpoint_that_ends(struct reducer *reducer) {
  struct minimizer *minimizer = &reducer->minimizer;
  const struct testcase *last = last_kept_checkpoint(minimizer, MUST_END_SOON);
  return strcmp(last->module.data, minimizer->current.module.data) == 0 ? NULL : last;
}

// A print of the input may have missed the failure by chance, so the input is tested many times.
static const struct testcase *start_after_lost_print(struct reducer *reducer) {
  struct confirmer *confirmer = &reducer->confirmer;
  // Use-list order is the second answer to this trouble, so the first has run these tests already.
  if (reducer->policy.keeps_use_order)
    return reducer->start;
  enum reproducibility seen =
      confirmer_repeat(confirmer, &reducer->minimizer.tester, reducer->start);
  if (seen == UNTESTED && confirmer->obstacle)
    reducer->minimizer.error = xformat("tests cannot run: %s", confirmer->obstacle);
  else if (seen != UNTESTED && seen != FAILS_ALWAYS)
    expect_flakiness(reducer);
  return reducer->start;
}

// Returns the start with the failure that the real tool shows on it, because the real tool is right
// where it disagrees with the library. Returns NULL and sets the message if the start does not fail
// as asked there.
static const struct testcase *start_in_real_tool(struct reducer *reducer) {
  const struct testcase *start = reducer->start;
  struct tester any_failure = reducer->minimizer.tester;
  any_failure.setup.run.expected = NULL;
  FREED_BY(test_free)
  struct test test = tester_run_module(&any_failure, start->command, &start->module,
                                       confirmer_cancel(&reducer->confirmer));
  if (test.verdict != VERDICT_INTERESTING || !test.compilation.has_failure) {
    FREED char *what = test_describe(&any_failure, &test),
               *tool = tester_real_tool(&any_failure, start->command);
    reducer->reduction.message =
        xformat("the failure does not repeat; the input, tried again with %s: %s",
                tool ? tool : "the same test", what);
    return NULL;
  }
  reducer->real_start = testcase_copy(start);
  failure_free(&reducer->real_start.failure);
  reducer->real_start.failure = failure_copy(&test.compilation.failure);
  stages_apply_mode(reducer);
  return &reducer->real_start;
}

// Returns the newest checkpoint whose failure is confirmed, or else falls back to the start.
static const struct testcase *last_confirmed_checkpoint(struct reducer *reducer) {
  const struct testcases *checkpoints = &reducer->minimizer.checkpoints;
  for (size_t i = checkpoints->count; i--;) {
    enum reproducibility seen =
        confirmer_confirm(&reducer->confirmer, &reducer->minimizer.tester, &checkpoints->items[i]);
    if (seen == FAILS_SOMETIMES)
      expect_flakiness(reducer);
    if (seen != FAILS_NEVER && seen != NEVER_ENDS)
      return seen == UNTESTED ? reducer->start : &checkpoints->items[i];
  }
  return start_in_real_tool(reducer);
}

// Drops the checkpoints from the end that lack the cure. If none is left but the input, the search
// goes on at the module that was seen to have the cure.
static const struct testcase *last_cured_checkpoint(struct reducer *reducer) {
  struct minimizer *minimizer = &reducer->minimizer;
  cure_check_hold(&reducer->cure_check, reducer->missing_cure);
  stages_apply_mode(reducer);
  list_adopt(&reducer->reduction.remarks, xformat("a result failed with %s, which cures the input, "
                                                  "so the search went back and kept that cure",
                                                  reducer->missing_cure->name));
  // The control of a weak signature starts again too, because its origin may lack the cure.
  testcase_free(&reducer->origin);
  list_free(&reducer->reduction.other_causes);
  const struct testcase *last = last_kept_checkpoint(minimizer, MAY_TAKE_LONG);
  // A checkpoint that the cancel has left untested may lack the cure.
  return last == minimizer->checkpoints.items || cancel_is_fired(minimizer->cancel)
             ? &reducer->cure_check.origin
             : last;
}

const struct testcase *resumption_find(struct reducer *reducer, enum trouble trouble) {
  switch (trouble) {
  case TROUBLE_MAY_NOT_END:
    return last_checkpoint_that_ends(reducer);
  case TROUBLE_LOST_IN_PRINT:
    return start_after_lost_print(reducer);
  case TROUBLE_FLAKY:
    return &reducer->minimizer.current;
  case TROUBLE_UNCONFIRMED:
    return last_confirmed_checkpoint(reducer);
  case TROUBLE_NOT_CURED:
    return last_cured_checkpoint(reducer);
  case TROUBLE_SHORTCUT_HIDES:
  case TROUBLE_NONE:
  case TROUBLE_COUNT:
    break;
  }
  return reducer->start;
}
