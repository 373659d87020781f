// A reduction searches, looks for trouble with the result, and searches again in a more careful
// mode until the result is confirmed. escalation.h lists the troubles and the modes.
#include "reduce/reduce.h"

#include "process/alarm.h"
#include "process/thread_pool.h"
#include "reduce/confirmation.h"
#include "reduce/cure_check.h"
#include "reduce/escalation.h"
#include "reduce/minimizer.h"
#include "reduce/reducer.h"
#include "syntax/releases.h"
#include "toolchain/shortcuts.h"

static enum reproducibility confirm_result(struct reducer *reducer) {
  struct confirmer *confirmer = &reducer->confirmer;
  const struct minimizer *minimizer = &reducer->minimizer;
  editor_stop_processes(minimizer->editor); // The editor's processes end while llc confirms.
  enum reproducibility seen = confirmer_confirm(confirmer, &minimizer->tester, &minimizer->current);
  // A result on which the compiler never ends is only acceptable if the compiler does not end on
  // the input either.
  if (seen == NEVER_ENDS &&
      confirmer_confirm(confirmer, &minimizer->tester, reducer->start) != NEVER_ENDS)
    return FAILS_NEVER;
  return seen;
}

// Both judgments of a result mostly wait for one compiler, so they are made side by side.
enum judgment { JUDGE_CURES, JUDGE_FAILURE, JUDGMENT_COUNT };

struct judging {
  struct reducer *reducer;
  enum reproducibility seen;
};

static void judge_result(void *context, size_t judgment) {
  struct judging *judging = context;
  struct reducer *reducer = judging->reducer;
  const struct minimizer *minimizer = &reducer->minimizer;
  if (judgment == JUDGE_FAILURE)
    judging->seen = confirm_result(reducer);
  else
    reducer->missing_cure =
        reducer->is_finished
            ? cure_check_find_missing(&reducer->cure_check, &minimizer->tester, &minimizer->current)
            : NULL;
}

// Judges the search that has just ended. `seen` gets the outcome of the confirmation, if the result
// gets that far.
static enum trouble find_trouble(struct reducer *reducer, enum reproducibility *seen) {
  const struct minimizer *minimizer = &reducer->minimizer;
  const struct testcase *result = &minimizer->current;
  *seen = UNTESTED;
  if (minimizer->has_lost_failure)
    return TROUBLE_SHORTCUT_HIDES;
  // Past its first error the register allocator may run for hours. Waiting for each such candidate
  // would take most of the time, so the first search stops its tests at that error.
  if (reducer->is_finished && reducer->start->failure.kind == FAILURE_REGISTER_ALLOCATION &&
      minimizer->tester.setup.run.extent == TO_FIRST_ERROR)
    return TROUBLE_MAY_NOT_END;
  // Every kept candidate is a print. A result that is still the user's own file therefore means
  // that not even the unchanged print has failed.
  if (reducer->is_finished && !result->is_printed)
    return TROUBLE_LOST_IN_PRINT;
  if (result->failure.kind == FAILURE_HANG && !result->facts.instructions) {
    reducer->reduction.message =
        xstrdup("even a module without code takes longer than --timeout; give a longer one");
    return TROUBLE_NONE;
  }
  struct judging judging = {reducer, UNTESTED};
  pool_for_each(minimizer->jobs, JUDGMENT_COUNT, judge_result, &judging);
  if (reducer->missing_cure && reducer->mode.held_cures < MAX_HELD_CURES)
    return TROUBLE_NOT_CURED;
  *seen = judging.seen;
  return *seen == FAILS_NEVER       ? TROUBLE_UNCONFIRMED
         : *seen == FAILS_SOMETIMES ? TROUBLE_FLAKY
                                    : TROUBLE_NONE;
}

// Returns the real tool if a library has judged in its place so far, or else NULL.
static char *real_tool_behind_library(const struct reducer *reducer) {
  const struct baseline *baseline = reducer->baseline;
  return reducer->mode.fidelity != RUN_REAL &&
                 toolchain_has_library_for(baseline->toolchain, baseline->command)
             ? tester_real_tool(&baseline->tester, baseline->command)
             : NULL;
}

// Switches to a mode that may avoid the trouble. Returns false if there is no such mode.
static bool raise_mode(struct reducer *reducer, enum trouble trouble) {
  FREED char *tool = real_tool_behind_library(reducer);
  // A crash without a message of its own may depend on the heap, which differs in the real tool.
  bool real_heap_may_matter = tool && !failure_is_known_by_message(reducer->start->failure.kind);
  if (!escalate(&reducer->mode, trouble, real_heap_may_matter))
    return false;
  stages_apply_mode(reducer);
  // A stricter tester that goes back only a few steps would reject the same edits.
  if (trouble != TROUBLE_MAY_NOT_END)
    futile_edits_clear(&reducer->minimizer.futile);
  if (tool && reducer->mode.fidelity == RUN_REAL)
    list_adopt(
        &reducer->reduction.remarks,
        trouble == TROUBLE_UNCONFIRMED
            ? xformat("%s did not confirm the first result, so that program judged all further "
                      "candidates",
                      tool)
            : xformat(
                  "the failure did not repeat inside LLVM's library, so %s judged the candidates",
                  tool));
  return true;
}

// Returns the message for a reduction in which no print of the input has failed in any mode.
static char *explain_lost_print(struct reducer *reducer) {
  const struct toolchain *editor = reducer->minimizer.editor->library;
  // A crash may come and go in a library, and still show in every run of the real tool, which may
  // name other passes and frames.
  struct tester real = confirming_tester(&reducer->minimizer.tester);
  real.setup.run.expected = NULL;
  if (reducer->mode.extra_tries &&
      confirmer_repeat(&reducer->confirmer, &real, reducer->start) == FAILS_ALWAYS)
    reducer->mode.extra_tries = 0;
  if (reducer->mode.extra_tries)
    return xstrdup("the failure comes and goes, and shows too rarely to be reduced; a build of "
                   "LLVM with assertions may fail every time");
  if (!editor)
    return xstrdup("the failure is lost when the module is printed again, without its comments and "
                   "its use-list order");
  return xformat(
      "the failure is lost when LLVM %s prints the module and reads it again. %s", editor->name,
      editor->release < FIRST_RELEASE_KEEPING_USE_ORDER
          ? "It may depend on use-list order, which only engines for LLVM 22 and later can keep"
          : "Keeping its use-list order does not help");
}

// Searches until a result has no trouble, or no mode is left to try. Returns the outcome of the
// last confirmation.
static enum reproducibility search_until_confirmed(struct reducer *reducer) {
  struct minimizer *minimizer = &reducer->minimizer;
  char **message = &reducer->reduction.message;
  enum reproducibility seen = UNTESTED;
  stages_apply_mode(reducer);
  minimizer->must_check_shortcuts =
      shortcuts_may_hide_failure(&minimizer->tester.setup.run, reducer->start->command);
  // A message means that the reduction has given up.
  stages_run(reducer, reducer->start);
  while (!*message) {
    enum trouble trouble = find_trouble(reducer, &seen);
    if (trouble == TROUBLE_NONE)
      break;
    if (!raise_mode(reducer, trouble)) {
      if (trouble == TROUBLE_LOST_IN_PRINT)
        *message = explain_lost_print(reducer);
      else if (trouble == TROUBLE_UNCONFIRMED)
        *message = xstrdup("the failure comes and goes, and the result did not show it again; a "
                           "build of LLVM with assertions may fail every time");
      break;
    }
    // Without a module to resume from, the current result is judged again in the new mode.
    const struct testcase *from = resumption_find(reducer, trouble);
    if (from && !*message)
      stages_run(reducer, from);
  }
  return seen;
}

// Measures the result again with the real tools, so that the user is told their numbers and not
// those that the search has seen.
static void measure_result(struct reducer *reducer) {
  struct testcase *result = &reducer->minimizer.current;
  struct tester confirming = confirming_tester(&reducer->minimizer.tester);
  FREED_BY(test_free)
  struct test test = tester_run_module(&confirming, result->command, &result->module,
                                       confirmer_cancel(&reducer->confirmer));
  struct measurement searched = result->measurement;
  if (test.verdict == VERDICT_INTERESTING) {
    // The measurements are swapped, so that freeing the test frees the old one.
    result->measurement = test.candidate.testcase.measurement;
    test.candidate.testcase.measurement = searched;
  }
}

static void note_mode(struct reducer *reducer) {
  const struct mode *mode = &reducer->mode;
  struct list *notes = &reducer->reduction.notes;
  if (mode->extra_tries)
    list_adopt(notes, xformat("the failure comes and goes, so each candidate was given %u tries; "
                              "the result may need several runs to fail",
                              mode->extra_tries + 1));
  else if (mode->print_care == PRINT_WITH_USE_ORDER && reducer->minimizer.current.is_printed)
    list_add(notes,
             "the failure depends on use-list order, so keep the result's uselistorder lines");
  if (reducer->missing_cure)
    list_adopt(
        notes,
        xformat("the result fails with %s, which cures the input, so it may show another bug",
                reducer->missing_cure->name));
}

// Records the tool that has confirmed the result, or else a note on why none has.
static void note_confirmation(struct reducer *reducer, enum reproducibility seen) {
  struct reduction *reduction = &reducer->reduction;
  const char *obstacle = reducer->confirmer.obstacle;
  // Only a result of --worse has a measurement, whose `by` is the interest that took it.
  if (reducer->minimizer.current.measurement.by && seen != UNTESTED)
    measure_result(reducer);
  if (seen == NEVER_ENDS)
    list_add(
        &reduction->notes,
        "the compiler prints the failure, but then does not end, on the input as on the result");
  else if (seen == UNTESTED && obstacle)
    list_adopt(&reduction->notes, xformat("the result is not confirmed: %s", obstacle));
  else if (seen == UNTESTED)
    list_add(&reduction->notes, "there was no time left to confirm the result with the real "
                                "compiler; run `amdgpu-reduce check` on it");
  else
    reduction->confirmed_by = tester_real_tool(&reducer->minimizer.tester, reducer->start->command);
}

// Sets the reduction's status, message and result. Takes ownership of `save_error`, which may be
// NULL.
static void conclude(struct reducer *reducer, char *save_error) {
  const struct minimizer *minimizer = &reducer->minimizer;
  struct reduction *reduction = &reducer->reduction;
  reduction->statistics.confirm_seconds = reducer->confirmer.seconds;
  // Under --anonymize, `may_save` is false until the user's names are out of the module, and such a
  // module must not be written.
  reduction->has_result = !reduction->message && minimizer->may_save;
  if (save_error || minimizer->error) {
    replace_string(&reduction->message, save_error ? save_error : xstrdup(minimizer->error));
    reduction->status = save_error ? REDUCTION_CANNOT_SAVE : REDUCTION_BROKEN;
  } else if (reduction->message) {
    reduction->status = REDUCTION_NOT_REPRODUCED;
  } else if (!reducer->is_finished) {
    reduction->status = REDUCTION_CUT_SHORT;
    if (!reduction->has_result)
      reduction->message = xstrdup(
          "the run was stopped before your names were out of the module, so nothing was written");
  }
  if (!reduction->has_result)
    return;
  // The remaining notes tell the user why the result may be larger than it has to be.
  if (minimizer->untried)
    list_adopt(
        &reduction->notes,
        xformat("%zu tests could not run, so the result may not be the smallest; reduce it again",
                minimizer->untried));
  if (minimizer->current.is_edited_as_text && reducer->is_finished &&
      command_form(reducer->start->command)->is_read_by_library)
    list_add(&reduction->notes, "no LLVM library here can take this IR, so it was edited as plain "
                                "text and the result may be larger than it has to be");
  reduction->result = testcase_copy(&minimizer->current);
  if (reducer->cure_check.is_ready)
    reduction->input_function = testcase_copy(&reducer->cure_check.origin);
  failure_free(&reduction->input_function.failure);
  reduction->input_function.failure = failure_copy(&reducer->start->failure);
}

struct reduction reduce(const struct reduce_request *request) {
  const struct baseline *baseline = request->baseline;
  const struct settings *settings = baseline->settings;
  // The reduction has a cancel of its own, so that a failed save can end it too.
  struct alarm alarm = {0};
  alarm_start(&alarm, request->cancel, /*seconds=*/0);
  struct autosave autosave;
  autosave_start(&autosave, &request->observer, &alarm.cancel);
  struct reducer reducer = {baseline, request->start, .mode.fidelity = baseline->fidelity,
                            .policy = stages_policy(request),
                            .confirmer = {baseline->jobs, .cancel = &alarm.cancel}};
  reducer.minimizer = (struct minimizer){.editor = baseline->editor,
                                         .policy = &reducer.policy,
                                         .jobs = baseline->jobs,
                                         .cancel = &alarm.cancel,
                                         .statistics = &reducer.reduction.statistics,
                                         .autosave = &autosave,
                                         .is_strict = settings->is_strict,
                                         .cuts_slow_tests = settings->limits.timeout_seconds <= 0};
  if (request->checks_cures)
    cure_check_init(&reducer.cure_check, baseline, request->start, &alarm.cancel);
  enum reproducibility seen = search_until_confirmed(&reducer);
  note_mode(&reducer);
  if (!reducer.reduction.message)
    note_confirmation(&reducer, seen);
  conclude(&reducer, autosave_finish(&autosave));
  // Without a library, a fidelity below RUN_REAL means that the tests were forked from a warm tool.
  reducer.reduction.statistics.was_warm =
      baseline->fidelity != RUN_REAL && baseline_has(baseline, TRAIT_COMPILES) &&
      !toolchain_has_library_for(baseline->toolchain, baseline->command);

  editor_stop_processes(baseline->editor);
  minimizer_free(&reducer.minimizer);
  confirmer_free(&reducer.confirmer);
  cure_check_free(&reducer.cure_check);
  testcase_free(&reducer.real_start);
  testcase_free(&reducer.origin);
  alarm_finish(&alarm);
  return reducer.reduction;
}
