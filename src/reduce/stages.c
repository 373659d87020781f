// Runs one search of a reduction. Its stages are to isolate the failure, to scrub the user's names,
// to run all passes, and to make sure of the cause. reducer.h declares the entry points.
#include "diagnostics/failure.h"
#include "interest/interest.h"
#include "interest/tester.h"
#include "protocol/guards.h"
#include "protocol/messages.h"
#include "protocol/passes.h"
#include "reduce/autosave.h"
#include "reduce/baseline.h"
#include "reduce/confirmation.h"
#include "reduce/escalation.h"
#include "reduce/minimizer.h"
#include "reduce/reducer.h"
#include "reduce/reduction.h"
#include "reduce/same_cause.h"
#include "toolchain/budget.h"
#include "toolchain/run.h"
#include "toolchain/testcase.h"

// Returns the kind of code that the `suspects` pass should try first for this failure.
static enum suspicion suspicion_of(const struct testcase *start) {
  const struct failure *failure = &start->failure;
  return !start->has_failure                             ? SUSPECT_OPERATION
         : failure_is_storage_limit(failure)             ? SUSPECT_STORAGE
         : starts_with(failure->signature, "inline asm") ? SUSPECT_ASSEMBLY
                                                         : SUSPECT_OPERATION;
}

struct edit_policy stages_policy(const struct reduce_request *request) {
  const struct baseline *baseline = request->baseline;
  struct edit_policy policy = {interests_guards(baseline->interests, request->start),
                               passes_with_any(request->anonymizes ? SCRUBS : 0),
                               .anonymizes = request->anonymizes,
                               .suspicion = suspicion_of(request->start)};
  // The policy starts with the passes that --anonymize needs, so the user cannot skip those.
  for (size_t i = 0; i < PASS_COUNT; i++)
    policy.passes.has[i] |= !request->skipped_passes.has[i];
  // A measurement has no diagnostic that points at a suspect, and a guess that happens to be worse
  // too would be another regression.
  policy.passes.has[PASS_suspects] &= !baseline_has(baseline, TRAIT_MEASURES);
  return policy;
}

// Returns the tester that judges candidates in the reducer's mode. The failure to keep is the one
// that the real tool has shown on the start, if that has replaced the library's.
static struct tester tester_for_mode(const struct reducer *reducer) {
  const struct baseline *baseline = reducer->baseline;
  const struct mode *mode = &reducer->mode;
  const struct testcase *start =
      reducer->real_start.module.data ? &reducer->real_start : reducer->start;
  struct tester tester = baseline_tester_for(
      baseline, baseline_has(baseline, TRAIT_HOLDS_SIGNATURE) ? &start->failure : NULL);
  struct run_request *run = &tester.setup.run;
  run->fidelity = mode->fidelity;
  run->repeats = !baseline->settings->forbids_shortcuts;
  run->budget =
      baseline_budget(baseline, PURPOSE_CANDIDATE, baseline->first_test_seconds, &start->failure);
  if (mode->runs_to_end && run->extent == TO_FIRST_ERROR)
    run->extent = TO_THE_END;
  tester.interests = reducer->cure_check.held ? &reducer->cure_check.interests : tester.interests;
  tester.setup.start = start;
  tester.setup.must_end = start->failure.kind != FAILURE_HANG;
  tester.setup.trusts_repair &= !mode->distrusts_repair;
  return mode->confirms_each_step ? confirming_tester(&tester) : tester;
}

void stages_apply_mode(struct reducer *reducer) {
  struct minimizer *minimizer = &reducer->minimizer;
  minimizer->tester = tester_for_mode(reducer);
  minimizer->extra_tries = reducer->mode.extra_tries;
  // resumption.c may have to find the last step on which the register allocator ends.
  minimizer->keeps_every_step =
      reducer->start->failure.kind == FAILURE_REGISTER_ALLOCATION && !reducer->mode.runs_to_end;
  reducer->policy.keeps_use_order = reducer->mode.print_care == PRINT_WITH_USE_ORDER;
}

// Runs the enabled passes that have any of the properties.
static bool run_passes(struct reducer *reducer, unsigned properties) {
  struct pass_set chosen = passes_with_any(properties);
  for (size_t i = 0; i < PASS_COUNT; i++)
    chosen.has[i] &= reducer->policy.passes.has[i];
  return minimizer_run(&reducer->minimizer, chosen.has);
}

// Under a weak signature, runs the passes that cannot change the cause of the failure, and keeps
// their result as the origin for same_cause_ensure().
static bool isolate(struct reducer *reducer) {
  // GUARD_OPERATIONS is the mark of a weak signature. A printed origin is left from an earlier
  // search.
  if (!(reducer->policy.guards & GUARD_OPERATIONS) || reducer->origin.is_printed)
    return true;
  if (!run_passes(reducer, ISOLATES))
    return false;
  testcase_free(&reducer->origin);
  reducer->origin = testcase_copy(&reducer->minimizer.current);
  return true;
}

// With --anonymize, runs the passes that take the user's names out. Nothing is saved before they
// have run.
static bool scrub(struct reducer *reducer) {
  struct minimizer *minimizer = &reducer->minimizer;
  if (!reducer->policy.anonymizes)
    return true;
  if (!run_passes(reducer, SCRUBS | NEEDS_NO_PRINT))
    return false;
  // A module that is not printed is still the user's own file, with all its names.
  minimizer->may_save = minimizer->current.is_printed;
  if (minimizer->may_save)
    autosave_offer(minimizer->autosave, &minimizer->current);
  return true;
}

void stages_run(struct reducer *reducer, const struct testcase *from) {
  struct minimizer *minimizer = &reducer->minimizer;
  const bool *enabled = reducer->policy.passes.has;
  reducer->is_finished = false;
  minimizer->may_save = !reducer->policy.anonymizes;
  if (minimizer->error || !minimizer_begin_at(minimizer, from))
    return;
  cure_check_begin(&reducer->cure_check, minimizer);
  if (minimizer->may_save)
    autosave_offer(minimizer->autosave, &minimizer->current);
  // The cause is only checked if isolate() has left a printed origin, which it does under a weak
  // signature.
  reducer->is_finished =
      isolate(reducer) && scrub(reducer) && minimizer_run(minimizer, enabled) &&
      (!reducer->origin.is_printed ||
       same_cause_ensure(minimizer, &reducer->origin, enabled, &reducer->reduction.other_causes,
                         &reducer->reduction.notes));
}
