#include "reduce/reduction.h"

#include "pool/alarm.h"
#include "reduce/descent.h"
#include "reduce/leftovers.h"
#include "reduce/shortcuts.h"
#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

// A test that takes this much longer than the first has slipped into a hang of its own.
static const double timeout_factor = 10, least_timeout_seconds = 10;
// What is left for confirming once the user wants the run to end.
static const double last_moment_seconds = 0.6;
enum { STABILITY_TESTS = 2, DOUBT_TESTS = 8, FLAKY_TRIES = 4 };

// What --anonymize runs before anything is saved.
static const uint64_t scrubbing_passes =
    PASS_BIT(PASS_debug_info) | PASS_BIT(PASS_tidy) | PASS_BIT(PASS_header) |
    PASS_BIT(PASS_metadata) | PASS_BIT(PASS_debug_detail) | PASS_BIT(PASS_linkage) |
    PASS_BIT(PASS_attributes) | PASS_BIT(PASS_initializers) | PASS_BIT(PASS_bundles) |
    PASS_BIT(PASS_assembly) | PASS_BIT(PASS_atomics) | PASS_BIT(PASS_strings) |
    PASS_BIT(PASS_names) | PASS_BIT(PASS_type_names);
static const uint64_t opening_passes = PASS_BIT(PASS_reprint) - 1;

struct run {
  struct descent descent;
  const struct specimen *start;
  struct reduction *reduction;
  const struct cancel *cancel;
  struct alarm last_moment;
  bool is_last_moment;
  char *real_tool;
  struct standby *standby;
  struct specimen real_start; // the start as the real tool saw it, if that differs
};

static const struct cancel *time_left(struct run *run) {
  if (!run->is_last_moment && cancel_is_fired(run->cancel)) {
    run->is_last_moment = true;
    alarm_start(&run->last_moment, NULL, last_moment_seconds);
  }
  return run->is_last_moment ? &run->last_moment.cancel : run->cancel;
}

struct repetition {
  const struct judge *judge;
  const struct text *module;
  const struct cancel *cancel;
  atomic_uint kept, missed;
};

static void repeat_once(void *context, size_t index) {
  (void)index;
  struct repetition *repetition = context;
  struct test test;
  judge_module(repetition->judge, repetition->module, &test, repetition->cancel);
  if (test.verdict != VERDICT_NOT_RUN)
    atomic_fetch_add(test.verdict == VERDICT_KEEPS ? &repetition->kept : &repetition->missed, 1);
  test_free(&test);
}

enum constancy { ALWAYS, SOMETIMES, NEVER, UNTESTED };

static enum constancy repeat(struct run *run, const struct judge *judge,
                             const struct specimen *specimen, size_t times) {
  struct repetition repetition = {judge, &specimen->text, time_left(run), 0, 0};
  pool_for_each(judge->settings->jobs, times, repeat_once, &repetition);
  if (!repetition.kept && !repetition.missed)
    return repetition.cancel != time_left(run) ? repeat(run, judge, specimen, 1) : UNTESTED;
  return !repetition.missed ? ALWAYS : repetition.kept ? SOMETIMES : NEVER;
}

// The whole pipeline, in the real tool where there is one.
static struct judge strictest_judge(const struct run *run) {
  struct judge judge = judge_without_shortcuts(&run->descent.judge);
  if (run->real_tool && !judge.program) {
    judge.program = run->real_tool;
    judge.wanted_is_foreign = true;
  }
  return judge;
}

// A message comes from a check in the compiler; a signal or a script may come from anywhere.
static bool may_be_flaky(const struct run *run) {
  const struct failure *failure = &run->start->failure;
  return run->descent.judge.settings->scripts.count ||
         (run->descent.judge.program && failure->kind != FAILURE_HANG) ||
         failure->kind == FAILURE_SEGFAULT || failure->kind == FAILURE_SIGNAL;
}

static enum constancy confirm(struct run *run, const struct specimen *specimen) {
  double started = clock_seconds();
  struct judge judge = strictest_judge(run);
  struct judge first = judge, own = judge_without_shortcuts(&run->descent.judge);
  first.standby = run->standby;
  enum constancy constancy = repeat(run, &first, specimen, 1);
  if (constancy == ALWAYS && may_be_flaky(run)) {
    enum constancy again = repeat(run, &own, specimen, STABILITY_TESTS);
    constancy = again == SOMETIMES || again == NEVER ? SOMETIMES : ALWAYS;
  }
  if (constancy == NEVER && repeat(run, &judge, specimen, DOUBT_TESTS) < NEVER)
    constancy = SOMETIMES;
  run->reduction->statistics.confirm_seconds += clock_seconds() - started;
  return constancy;
}

static bool descend(struct run *run, const struct specimen *from) {
  struct descent *descent = &run->descent;
  const struct settings *settings = descent->judge.settings;
  descent->may_save &= !settings->anonymizes;
  if (!descent_begin_at(descent, from))
    return false;
  if (settings->anonymizes) {
    if (!descent_run(descent, descent->passes & (scrubbing_passes | opening_passes)))
      return false;
    descent->may_save = descent->current.is_printed;
  }
  if (descent->may_save)
    keeper_offer(descent->keeper, &descent->current);
  return descent_run(descent, descent->passes);
}

static void expect_flakiness(struct run *run) {
  if (run->descent.tries == FLAKY_TRIES)
    return;
  run->descent.tries = FLAKY_TRIES;
  list_adopt(
      &run->reduction->notes,
      xformat("the failure comes and goes; candidates were given %d tries each", FLAKY_TRIES));
}

static char *explain_loss(const struct descent *descent) {
  enum { KEEPS_USE_ORDER = 22 };
  const struct engine *engine = descent->judge.engine;
  if (descent->tries > 1)
    return xstrdup("the failure comes and goes, too rarely to reduce it");
  return xformat(
      "the failure is lost when LLVM %s prints the module and reads it again. %s", engine->name,
      engine->release < KEEPS_USE_ORDER
          ? "It may depend on use-list order, which only engines for LLVM 22 and later can keep"
          : "Keeping its use-list order does not help");
}

// Not even the unchanged module failed once it was printed and read again.
static bool retry_unprintable(struct run *run) {
  struct descent *descent = &run->descent;
  struct judge plain = judge_without_shortcuts(&descent->judge);
  descent->judge = plain;
  if (repeat(run, &plain, run->start, DOUBT_TESTS) != ALWAYS)
    expect_flakiness(run);
  if (!descend(run, run->start) || descent->current.is_printed)
    return descent->current.is_printed && !descent->error;
  descent->keeps_use_order = true;
  bool finished = descend(run, run->start);
  if (descent->current.is_printed)
    list_add(&run->reduction->notes,
             "the failure depends on use-list order, which the result spells out");
  else if (finished)
    run->reduction->message = explain_loss(descent);
  return finished;
}

// If the real tool fails otherwise than the engine from the start, the real tool is right.
static const struct specimen *start_in_real_tool(struct run *run) {
  struct judge *judge = &run->descent.judge;
  struct judge open = *judge;
  open.wanted = NULL;
  struct test test;
  judge_module(&open, &run->start->text, &test, time_left(run));
  if (test.verdict == VERDICT_KEEPS && test.specimen.has_failure) {
    specimen_copy(&run->real_start, run->start);
    failure_free(&run->real_start.failure);
    failure_copy(&run->real_start.failure, &test.specimen.failure);
    judge->wanted = judge->wanted ? &run->real_start.failure : NULL;
  } else {
    char *what = test_describe(&open, &test);
    run->reduction->message =
        xformat("the failure does not repeat; the input, tried again with %s: %s",
                open.program ? open.program : "the same test", what);
    free(what);
  }
  test_free(&test);
  return run->real_start.text.data ? &run->real_start : NULL;
}

// The result did not hold up. From here on, the judge that doubted it decides every step.
static const struct specimen *fall_back(struct run *run) {
  struct descent *descent = &run->descent;
  if (run->real_tool && !descent->judge.program)
    list_adopt(&run->reduction->notes,
               xformat("%s did not confirm the first result, and judged the rest", run->real_tool));
  descent->judge = strictest_judge(run);
  for (size_t i = descent->milestones.count; i--;) {
    enum constancy constancy = confirm(run, &descent->milestones.items[i]);
    if (constancy == SOMETIMES)
      expect_flakiness(run);
    if (constancy == UNTESTED)
      return run->start;
    if (constancy != NEVER)
      return &descent->milestones.items[i];
  }
  return start_in_real_tool(run);
}

// Returns whether the search ended by itself.
static bool reduce_and_confirm(struct run *run) {
  struct descent *descent = &run->descent;
  struct reduction *reduction = run->reduction;
  bool finished = descend(run, run->start);
  if (finished && !descent->current.is_printed)
    finished = retry_unprintable(run);
  if (descent->current.failure.kind == FAILURE_HANG && !descent->current.facts.instructions)
    reduction->message =
        xstrdup("even a module without code takes longer than --timeout; raise it");
  if (reduction->message)
    return finished;
  enum constancy constancy = confirm(run, &descent->current);
  if (constancy == NEVER || (constancy == SOMETIMES && descent->tries == 1)) {
    if (constancy == SOMETIMES)
      expect_flakiness(run);
    const struct specimen *sound = constancy == NEVER ? fall_back(run) : &descent->current;
    if (!sound)
      return finished;
    finished = !descent->error && descend(run, sound);
    constancy = confirm(run, &descent->current);
  }
  if (constancy == NEVER)
    reduction->message =
        xstrdup("the failure comes and goes, and the result did not show it again");
  else if (constancy == UNTESTED)
    list_add(&reduction->notes, "there was no time left to confirm the result");
  else if (strictest_judge(run).program)
    reduction->confirmed_by = xstrdup(strictest_judge(run).program);
  return finished;
}

static struct judge first_judge(const struct finding *finding, const struct specimen *start) {
  struct judge judge = finding->judge;
  const struct settings *settings = judge.settings;
  if (start->has_failure && !settings->is_loose && !settings->scripts.count)
    judge.wanted = &start->failure;
  if (settings->timeout_seconds <= 0 && start->failure.kind != FAILURE_HANG)
    judge.timeout_seconds = least_timeout_seconds + timeout_factor * finding->first_test_seconds;
  judge_take_shortcuts(&judge, false);
  return judge;
}

static void conclude(struct run *run, bool finished, char *save_error) {
  struct descent *descent = &run->descent;
  struct reduction *reduction = run->reduction;
  reduction->has_result = !reduction->message && descent->may_save;
  if (save_error || descent->error) {
    free(reduction->message);
    reduction->message = save_error ? save_error : xstrdup(descent->error);
    reduction->status = save_error ? REDUCTION_CANNOT_SAVE : REDUCTION_BROKEN;
  } else if (reduction->message) {
    reduction->status = REDUCTION_NOT_REPRODUCED;
  } else if (!finished) {
    reduction->status = REDUCTION_CUT_SHORT;
    if (!reduction->has_result)
      reduction->message = xstrdup("stopped before the module was anonymous; nothing was written");
  }
  if (!reduction->has_result)
    return;
  if (descent->untried)
    list_adopt(&reduction->notes,
               xformat("%zu tests could not run, so more may be possible; reduce the result again",
                       descent->untried));
  specimen_copy(&reduction->result, &descent->current);
  if (descent->judge.settings->anonymizes)
    leftovers_find(&descent->judge, &descent->current.text, &reduction->kept_words);
}

void reduction_run(struct finding *finding, const struct specimen *start,
                   const struct observer *observer, struct reduction *reduction) {
  const struct settings *settings = finding->judge.settings;
  *reduction = (struct reduction){0};
  // The run's own cancel, so that a failed save can end it too.
  const struct cancel *outer = finding->workspace.cancel;
  struct alarm alarm;
  alarm_start(&alarm, outer, 0);
  finding->workspace.cancel = &alarm.cancel;
  struct keeper keeper;
  keeper_start(&keeper, observer, &alarm.cancel);
  struct run run = {
      .descent = {.judge = first_judge(finding, start),
                  .workspace = &finding->workspace,
                  .keeper = &keeper,
                  .statistics = &reduction->statistics,
                  .started = clock_seconds(),
                  .guards =
                      settings->is_loose || settings->scripts.count ? 0 : start->failure.guards,
                  .passes = settings->passes | (settings->anonymizes ? scrubbing_passes : 0),
                  .tries = 1,
                  .may_save = true,
                  .rejections.lock = PTHREAD_MUTEX_INITIALIZER},
      .start = start,
      .standby = finding->standby,
      .reduction = reduction,
      .cancel = &alarm.cancel,
      .real_tool = settings_compile(settings)
                       ? engine_tool(finding->judge.engine, command_tool(&finding->command))
                       : NULL};
  bool finished = reduce_and_confirm(&run);
  conclude(&run, finished, keeper_finish(&keeper));

  server_close(&finding->workspace.holder); // its module is about to be freed
  finding->workspace.cancel = outer;
  if (run.is_last_moment)
    alarm_finish(&run.last_moment);
  alarm_finish(&alarm);
  descent_free(&run.descent);
  specimen_free(&run.real_start);
  free(run.real_tool);
}

void reduction_free(struct reduction *reduction) {
  specimen_free(&reduction->result);
  list_free(&reduction->notes);
  list_free(&reduction->kept_words);
  free(reduction->statistics.milestones.items);
  free(reduction->message);
  free(reduction->confirmed_by);
}
