#include "reduce/reduction.h"

#include "compiler/shortcuts.h"
#include "compiler/warm_tool.h"
#include "protocol/guards.h"
#include "reduce/anonymize_audit.h"
#include "reduce/confirmation.h"
#include "reduce/minimizer.h"
#include "reduce/same_cause.h"
#include "syntax/releases.h"

#include <stdlib.h>
#include <string.h>

// A test that takes this much longer than the first has slipped into a hang of its own.
static const double timeout_factor = 10, least_timeout_seconds = 10;
enum { FLAKY_TRIES = 4 };

struct reducer {
  struct baseline *baseline;
  const struct testcase *start;
  struct reduction *reduction;
  struct minimizer minimizer;
  struct edit_policy policy;
  struct confirmer confirmer;
  struct warm_tool *warm; // that stops after the failing pass, or NULL

  bool is_finished;           // the last search ended by itself
  struct testcase origin;     // see reduce/same_cause.h
  struct testcase real_start; // the start as the real tool saw it, if that differs
};

static bool begin_at(struct reducer *run, const struct testcase *testcase) {
  idle_children_dismiss(
      &run->baseline->session.idle); // they keep the shortcuts of their first test
  return minimizer_begin_at(&run->minimizer, testcase);
}

static bool run_passes(struct reducer *run, unsigned properties) {
  struct pass_set chosen = passes_with_any(properties);
  for (size_t i = 0; i < PASS_COUNT; i++)
    chosen.has[i] &= run->policy.passes.has[i];
  return minimizer_run(&run->minimizer, chosen.has);
}

static void search(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  if (minimizer->may_save)
    autosave_offer(minimizer->autosave, &minimizer->current);
  if (run->policy.guards & GUARD_OPERATIONS && !run->origin.is_printed) {
    if (!run_passes(run, ISOLATES))
      return;
    testcase_free(&run->origin);
    run->origin = testcase_copy(&minimizer->current);
  }
  // With --anonymize, nothing is saved before the passes that take names out have run.
  if (run->policy.anonymizes) {
    if (!run_passes(run, SCRUBS | NEEDS_NO_PRINT))
      return;
    minimizer->may_save = minimizer->current.is_printed;
    if (minimizer->may_save)
      autosave_offer(minimizer->autosave, &minimizer->current);
  }
  const bool *enabled = run->policy.passes.has;
  run->is_finished = minimizer_run(minimizer, enabled) &&
                     (!run->origin.is_printed ||
                      same_cause_ensure(minimizer, run->baseline, &run->origin, enabled,
                                        &run->reduction->other_causes, &run->reduction->notes));
}

static void search_from(struct reducer *run, const struct testcase *testcase) {
  run->is_finished = false;
  run->minimizer.may_save &= !run->policy.anonymizes;
  if (!run->minimizer.error && begin_at(run, testcase))
    search(run);
}

// The baseline's own warm tool compiles to the end.
static void choose_warm_tool(struct reducer *run) {
  struct baseline *baseline = run->baseline;
  struct test_setup *setup = &run->minimizer.tester.setup;
  if (!baseline->warm)
    return;
  bool stops_early = *setup->options.shortcuts.stop_after;
  if (stops_early)
    run->warm = warm_tool_start(&(struct warm_request){&setup->compiler, run->start->command,
                                                       &setup->options,
                                                       baseline->settings->engines->folder});
  setup->compiler = warm_tool_compiler(stops_early ? run->warm : baseline->warm);
}

static void search_from_start(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  const struct test_setup *setup = &minimizer->tester.setup;
  minimizer->doubts_shortcuts = (setup->compiler.kind->is_engine || run->baseline->warm) &&
                                shortcuts_need_trial(&setup->options.shortcuts);
  choose_warm_tool(run);
  search_from(run, run->start);
  if (!minimizer->has_lost_failure)
    return;
  minimizer->has_lost_failure = false;
  minimizer->tester = tester_without_shortcuts(&minimizer->tester);
  choose_warm_tool(run);
  search_from(run, run->start);
}

// The last checkpoint on which the compiler ends, and then those after it go. The first always
// counts.
static const struct testcase *last_that_ends(struct reducer *run) {
  const double least_seconds = 1, factor = 3;
  struct testcases *steps = &run->minimizer.checkpoints;
  struct tester tester = run->minimizer.tester;
  tester.setup.options.limits.timeout_seconds =
      least_seconds + factor * run->baseline->first_test_seconds;
  for (; steps->count > 1; testcase_free(&steps->items[--steps->count])) {
    const struct testcase *step = &steps->items[steps->count - 1];
    FREED_BY(test_free)
    struct test test =
        tester_run_module(&tester, step->command, &step->module, run->minimizer.cancel);
    if (test.verdict == VERDICT_KEEPS || cancel_is_fired(run->minimizer.cancel))
      break;
  }
  return &steps->items[steps->count - 1];
}

// Past its first error the register allocator may run for hours, and the result must let llc end.
// Waiting for each such candidate would take most of the time, so tests stop at that error at
// first. If the result does not end, the search goes on from the last step that does, with whole
// compiles.
static void search_until_it_ends(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  minimizer->keeps_every_step = true;
  search_from_start(run);
  minimizer->keeps_every_step = false;
  struct shortcuts *shortcuts = &minimizer->tester.setup.options.shortcuts;
  if (!run->is_finished || !shortcuts->stops_at_error)
    return;
  shortcuts->stops_at_error = shortcuts->skips_stack_dump = false;
  const struct testcase *sound = last_that_ends(run);
  if (strcmp(sound->module.data, minimizer->current.module.data) != 0)
    search_from(run, sound);
}

static void expect_flakiness(struct reducer *run) {
  run->minimizer.extra_tries = FLAKY_TRIES - 1;
  list_adopt_once(
      &run->reduction->notes,
      xformat("the failure comes and goes; candidates were given %d tries each", FLAKY_TRIES));
}

static char *explain_loss(const struct reducer *run) {
  const struct engine *engine = run->baseline->session.setup.engine;
  if (run->minimizer.extra_tries)
    return xstrdup("the failure comes and goes, too rarely to reduce it");
  if (!engine)
    return xstrdup("the failure is lost when the module is printed again, without its comments and "
                   "its use-list order");
  return xformat(
      "the failure is lost when LLVM %s prints the module and reads it again. %s", engine->name,
      engine->release < FIRST_RELEASE_KEEPING_USE_ORDER
          ? "It may depend on use-list order, which only engines for LLVM 22 and later can keep"
          : "Keeping its use-list order does not help");
}

// The real tool that the tester runs, or NULL.
static char *program_of(const struct reducer *run, const struct tester *tester) {
  const struct compiler *compiler = &tester->setup.compiler;
  return compiler->kind->is_engine || !settings_have(run->baseline->settings, TRAIT_COMPILES)
             ? NULL
             : compiler_program(compiler, run->start->command);
}

// What a stray pointer finds differs between an engine and the real tool. False if there is none.
static bool turn_to_real_tool(struct reducer *run) {
  struct tester *tester = &run->minimizer.tester, real = confirmer_tester(&run->confirmer, tester);
  FREED char *program = program_of(run, &real);
  if (!program || !tester->setup.compiler.kind->is_engine ||
      failure_is_known_by_message(run->start->failure.kind))
    return false;
  *tester = real;
  list_adopt(&run->reduction->notes,
             xformat("the failure did not repeat in-process, so %s judged", program));
  return true;
}

static bool has_lost_in_print(const struct reducer *run) {
  return run->is_finished && !run->minimizer.current.is_printed;
}

static void search_with_care(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  minimizer->tester = tester_without_shortcuts(&minimizer->tester);
  enum constancy constancy = confirmer_repeat(&run->confirmer, &minimizer->tester, run->start);
  if (constancy == UNTESTED && run->confirmer.obstacle)
    minimizer->error = xformat("tests cannot run: %s", run->confirmer.obstacle);
  else if (constancy != UNTESTED && constancy != FAILS_ALWAYS)
    expect_flakiness(run);
  search_from(run, run->start);
}

// Not even the unchanged module failed once it was printed and read again. The cause may be a
// shortcut, chance, use-list order, or the engine's heap.
static void search_unprinted(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  search_with_care(run);
  if (!has_lost_in_print(run))
    return;
  run->policy.keeps_use_order = true;
  search_from(run, run->start);
  if (minimizer->current.is_printed && !minimizer->extra_tries)
    list_add(&run->reduction->notes,
             "the failure depends on use-list order, which the result spells out");
  if (has_lost_in_print(run) && turn_to_real_tool(run)) {
    run->policy.keeps_use_order = false;
    search_with_care(run);
  }
  if (has_lost_in_print(run))
    run->reduction->message = explain_loss(run);
}

// If the real tool fails otherwise than the engine from the start, the real tool is right.
static const struct testcase *start_in_real_tool(struct reducer *run) {
  struct test_setup *setup = &run->minimizer.tester.setup;
  struct tester open = run->minimizer.tester;
  open.setup.expected = NULL;
  FREED_BY(test_free)
  struct test test = tester_run_module(&open, run->start->command, &run->start->module,
                                       confirmer_cancel(&run->confirmer));
  if (test.verdict == VERDICT_KEEPS && test.compilation.has_failure) {
    run->real_start = testcase_copy(run->start);
    failure_free(&run->real_start.failure);
    run->real_start.failure = failure_copy(&test.compilation.failure);
    setup->expected = setup->expected ? &run->real_start.failure : NULL;
  } else {
    FREED char *what = test_describe(&open, &test), *program = program_of(run, &open);
    run->reduction->message =
        xformat("the failure does not repeat; the input, tried again with %s: %s",
                program ? program : "the same test", what);
  }

  return run->real_start.module.data ? &run->real_start : NULL;
}

static enum constancy confirm(struct reducer *run, const struct testcase *testcase) {
  enum constancy constancy = confirmer_confirm(&run->confirmer, &run->minimizer.tester, testcase);
  if (constancy == FAILS_SOMETIMES)
    expect_flakiness(run);
  return constancy;
}

// The result was not confirmed. From here on, the tester that doubted it decides every step.
// Returns the last module that it accepts, or NULL.
static const struct testcase *fall_back(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  bool was_engine = minimizer->tester.setup.compiler.kind->is_engine;
  minimizer->tester = confirmer_tester(&run->confirmer, &minimizer->tester);
  FREED char *program = program_of(run, &minimizer->tester);
  if (program && was_engine)
    list_adopt(&run->reduction->notes,
               xformat("%s did not confirm the first result, and judged the rest", program));
  for (size_t i = minimizer->checkpoints.count; i--;) {
    enum constancy constancy = confirm(run, &minimizer->checkpoints.items[i]);
    if (constancy != FAILS_NEVER && constancy != NEVER_ENDS)
      return constancy == UNTESTED ? run->start : &minimizer->checkpoints.items[i];
  }
  return start_in_real_tool(run);
}

// The result is told with the numbers of the real tools.
static void measure_result(struct reducer *run, const struct tester *confirming) {
  struct testcase *result = &run->minimizer.current;
  FREED_BY(test_free)
  struct test test = tester_run_module(confirming, result->command, &result->module,
                                       confirmer_cancel(&run->confirmer));
  struct gap searched = result->gap;
  if (test.verdict == VERDICT_KEEPS) {
    result->gap = test.candidate.testcase.gap;
    test.candidate.testcase.gap = searched;
  }
}

static void confirm_result(struct reducer *run) {
  struct minimizer *minimizer = &run->minimizer;
  struct reduction *reduction = run->reduction;
  bool expected_flakiness = minimizer->extra_tries;
  enum constancy constancy = confirm(run, &minimizer->current);
  if (constancy == NEVER_ENDS && confirm(run, run->start) != NEVER_ENDS)
    constancy = FAILS_NEVER;
  if (constancy == FAILS_NEVER || (constancy == FAILS_SOMETIMES && !expected_flakiness)) {
    const struct testcase *sound = constancy == FAILS_NEVER ? fall_back(run) : &minimizer->current;
    if (!sound)
      return;
    search_from(run, sound);
    constancy = confirm(run, &minimizer->current);
  }
  struct tester confirming = confirmer_tester(&run->confirmer, &minimizer->tester);
  if (minimizer->current.gap.kernel && constancy != UNTESTED)
    measure_result(run, &confirming);
  if (constancy == FAILS_NEVER)
    reduction->message =
        xstrdup("the failure comes and goes, and the result did not show it again");
  else if (constancy == NEVER_ENDS)
    list_add(
        &reduction->notes,
        "the compiler prints the failure, but then does not end, on the input as on the result");
  else if (constancy == UNTESTED && run->confirmer.obstacle)
    list_adopt(&reduction->notes,
               xformat("the result is not confirmed: %s", run->confirmer.obstacle));
  else if (constancy == UNTESTED)
    list_add(&reduction->notes, "there was no time left to confirm the result");
  else
    reduction->confirmed_by = program_of(run, &confirming);
}

static struct tester search_tester(const struct baseline *baseline, const struct testcase *start) {
  const struct settings *settings = baseline->settings;
  struct tester tester = baseline->tester;
  struct compile_options *options = &tester.setup.options;
  if (settings->timeout_seconds <= 0 && start->failure.kind != FAILURE_HANG)
    options->limits.timeout_seconds =
        least_timeout_seconds + timeout_factor * baseline->first_test_seconds;
  tester.setup.expected = settings_have(settings, TRAIT_HOLDS_SIGNATURE) ? &start->failure : NULL;
  tester.setup.start_gap = start->gap.kernel ? &start->gap : NULL;
  tester.setup.must_end = start->failure.kind != FAILURE_HANG;
  options->shortcuts = settings_shortcuts(settings);
  if (tester.setup.expected && !settings->forbids_shortcuts)
    options->shortcuts = shortcuts_for_search(options->shortcuts, start);
  return tester;
}

static enum suspicion suspicion_of(const struct failure *failure) {
  return failure_is_storage_limit(failure)               ? SUSPECT_STORAGE
         : starts_with(failure->signature, "inline asm") ? SUSPECT_ASSEMBLY
                                                         : SUSPECT_OPERATION;
}

static struct edit_policy policy_for(const struct settings *settings,
                                     const struct testcase *start) {
  struct edit_policy policy = {
      interests_guards(&settings->interests, start),
      passes_with_any(settings->anonymizes ? SCRUBS : 0), .anonymizes = settings->anonymizes,
      .suspicion = start->has_failure ? suspicion_of(&start->failure) : SUSPECT_OPERATION};
  for (size_t i = 0; i < PASS_COUNT; i++)
    policy.passes.has[i] |= !settings->skipped_passes.has[i];
  // No diagnostic points anywhere, and a guess that happens to be worse too is another regression.
  policy.passes.has[PASS_suspects] &= !settings_have(settings, TRAIT_MEASURES);
  return policy;
}

static void conclude(struct reducer *run, char *save_error) {
  struct minimizer *minimizer = &run->minimizer;
  struct reduction *reduction = run->reduction;
  reduction->statistics.confirm_seconds = run->confirmer.seconds;
  reduction->has_result = !reduction->message && minimizer->may_save;
  if (save_error || minimizer->error) {
    replace_string(&reduction->message, save_error ? save_error : xstrdup(minimizer->error));
    reduction->status = save_error ? REDUCTION_CANNOT_SAVE : REDUCTION_BROKEN;
  } else if (reduction->message) {
    reduction->status = REDUCTION_NOT_REPRODUCED;
  } else if (!run->is_finished) {
    reduction->status = REDUCTION_CUT_SHORT;
    if (!reduction->has_result)
      reduction->message = xstrdup("stopped before the module was anonymous; nothing was written");
  }
  if (!reduction->has_result)
    return;
  if (minimizer->untried)
    list_adopt(&reduction->notes,
               xformat("%zu tests could not run, so more may be possible; reduce the result again",
                       minimizer->untried));
  if (minimizer->current.is_edited_as_text && run->is_finished && !run->baseline->input->is_mir)
    list_add(
        &reduction->notes,
        "no LLVM library here can take this IR, so it was edited as plain text, which does less");
  reduction->result = testcase_copy(&minimizer->current);
  if (run->policy.anonymizes)
    anonymize_audit(&run->baseline->session.setup, &minimizer->current, &reduction->kept_words);
}

void reduction_run(struct baseline *baseline, const struct testcase *start,
                   const struct observer *observer, struct reduction *reduction) {
  const struct settings *settings = baseline->settings;
  *reduction = (struct reduction){0};
  // The run's own cancel, so that a failed save can end it too.
  const struct cancel *outer = baseline->session.cancel;
  struct alarm alarm = {0};
  alarm_start(&alarm, outer, 0);
  baseline->session.cancel = &alarm.cancel;
  struct autosave autosave;
  autosave_start(&autosave, observer, &alarm.cancel);
  struct reducer run = {baseline, start, reduction, .policy = policy_for(settings, start),
                        .confirmer = {baseline, .cancel = &alarm.cancel}};
  run.minimizer = (struct minimizer){baseline_domain(baseline, &run.policy),
                                     search_tester(baseline, start),
                                     settings,
                                     &alarm.cancel,
                                     &reduction->statistics,
                                     &autosave,
                                     .may_save = !settings->anonymizes,
                                     .is_strict = settings->is_strict};

  const struct testcase *current = &run.minimizer.current;
  if (start->failure.kind == FAILURE_REGISTER_ALLOCATION)
    search_until_it_ends(&run);
  else
    search_from_start(&run);
  if (has_lost_in_print(&run))
    search_unprinted(&run);
  if (current->failure.kind == FAILURE_HANG && !current->facts.instructions && !reduction->message)
    reduction->message =
        xstrdup("even a module without code takes longer than --timeout; raise it");
  session_rest(&baseline->session); // its processes end while llc confirms
  if (!reduction->message)
    confirm_result(&run);
  conclude(&run, autosave_finish(&autosave));

  reduction->statistics.was_warm = baseline->warm;
  minimizer_free(&run.minimizer);
  warm_tool_free(run.warm);
  idle_children_dismiss(&baseline->session.idle);
  confirmer_free(&run.confirmer);
  testcase_free(&run.real_start);
  testcase_free(&run.origin);
  baseline->session.cancel = outer;
  alarm_finish(&alarm);
}

void reduction_free(struct reduction *reduction) {
  testcase_free(&reduction->result);
  list_free(&reduction->notes);
  list_free(&reduction->kept_words);
  list_free(&reduction->other_causes);
  free(reduction->statistics.milestones.items);
  free(reduction->message);
  free(reduction->confirmed_by);
}
