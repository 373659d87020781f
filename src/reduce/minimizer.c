#include "reduce/minimizer.h"

#include "search/search.h"
#include "support/clock.h"

#include <stdlib.h>

// A killed test is tried again. If nothing runs at all, the tool is broken, not the candidates.
enum { TRIES_IF_NOT_RUN = 3, MAX_NOT_RUN_IN_A_ROW = 100 };

// One trial in the pool.
struct trial_work {
  struct task task;
  struct minimizer *minimizer;
  struct trial *trial;
  struct tester tester;
  struct test test;
  unsigned tries;
};

static bool load_current(struct minimizer *minimizer) {
  double started = clock_seconds();
  bool ok =
      minimizer->domain->set_current(minimizer->domain, &minimizer->current, &minimizer->error);
  minimizer->statistics->load_seconds += clock_seconds() - started;
  return ok;
}

static void note_milestone(struct minimizer *minimizer) {
  struct statistics *statistics = minimizer->statistics;
  uint64_t size = minimizer->current.facts.instructions;
  size_t count = statistics->milestones.count;
  // Steps of less than 2% would only lengthen the history.
  if (!count || size < statistics->milestones.items[count - 1].instructions * 49 / 50)
    ARRAY_PUSH(statistics->milestones,
               (struct milestone){clock_seconds() - minimizer->started, size});
  struct testcases *kept = &minimizer->checkpoints;
  if (!kept->count ||
      (minimizer->keeps_every_step && minimizer->current.module.length <= SMALL_MODULE_BYTES) ||
      minimizer->current.module.length <= kept->items[kept->count - 1].module.length / 2)
    ARRAY_PUSH(*kept, testcase_copy(&minimizer->current));
}

bool minimizer_begin_at(struct minimizer *minimizer, const struct testcase *testcase) {
  struct testcase copy = testcase_copy(testcase);
  testcase_take(&minimizer->current, &copy);
  minimizer->started = minimizer->started > 0 ? minimizer->started : clock_seconds();
  note_milestone(minimizer);
  map_free(&minimizer->rejections.verdicts); // the tester may be another now
  return load_current(minimizer);
}

static size_t list_sites(void *context, size_t pass, const uint32_t **weights) {
  struct minimizer *minimizer = context;
  struct domain *domain = minimizer->domain;
  size_t count;
  if (!domain->list(domain, pass, weights, &count)) {
    minimizer->statistics->passes[pass].crashed++;
    minimizer->untried++;
    if (minimizer->is_strict && !minimizer->error)
      minimizer->error =
          xformat("the pass %s crashed listing its sites", domain->passes[pass].name);
  }
  return count;
}

static uint64_t current_size(void *context) {
  const struct minimizer *minimizer = context;
  return minimizer->domain->size(&minimizer->current);
}

static void account_for_idle_workers(struct minimizer *minimizer) {
  double now = clock_seconds();
  minimizer->statistics->idle_seconds +=
      (now - minimizer->idle_since) * (double)(minimizer->settings->jobs - minimizer->running);
  minimizer->idle_since = now;
}

static void run_work(struct task *task, const struct cancel *cancel) {
  struct trial_work *work = (struct trial_work *)task;
  struct minimizer *minimizer = work->minimizer;
  tester_run(&work->tester, &work->test, minimizer->extra_tries ? NULL : &minimizer->rejections,
             cancel);
  process_result_free(&work->test.compilation.result);
}

static void discard_work(struct task *task) {
  test_free(&((struct trial_work *)task)->test);
  free(task);
}

// A candidate that takes much longer than the module that it came from holds up all that wait for
// its verdict, and is a poor next module anyway. Processor time does not depend on the load.
static double processor_limit(const struct minimizer *minimizer) {
  const double least_seconds = 1, factor = 3;
  const struct testcase *current = &minimizer->current;
  if (minimizer->settings->timeout_seconds > 0 || current->failure.kind == FAILURE_HANG ||
      current->processor_seconds <= 0)
    return 0;
  // Bounded by the first module's time, or it could triple with every step.
  double first = minimizer->checkpoints.items[0].processor_seconds;
  return least_seconds +
         factor *
             (first > 0 && first < current->processor_seconds ? first : current->processor_seconds);
}

static void submit(struct minimizer *minimizer, struct trial_work *work) {
  work->tester = minimizer->tester;
  struct compile_options *options = &work->tester.setup.options;
  options->limits.processor_seconds = processor_limit(minimizer);
  work->test = test_of(
      minimizer->domain->make(minimizer->domain, work->trial,
                              options->shortcuts.reuses_children ? CHILD_REUSED : CHILD_FRESH));
  work->tries++;
  pool_submit(minimizer->pool, &work->task);
}

// False if the shortcuts lose the failure.
static bool settle_doubt(struct minimizer *minimizer) {
  if (minimizer->doubts_shortcuts) {
    FREED_BY(test_free) struct test test = test_of(minimizer->domain->unchanged(minimizer->domain));
    tester_run(&minimizer->tester, &test, NULL, minimizer->cancel);
    minimizer->has_lost_failure = test.verdict != VERDICT_KEEPS;
  }
  minimizer->doubts_shortcuts = false;
  return !minimizer->has_lost_failure;
}

static bool reach_pass(void *context, size_t pass) {
  return pass < PASS_reprint || settle_doubt(context);
}

static void start_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct trial_work *work = xcalloc(1, sizeof *work);
  *work = (struct trial_work){
      .task = {.run = run_work, .discard = discard_work}, .minimizer = minimizer, .trial = trial};
  trial->work = work;
  account_for_idle_workers(minimizer);
  minimizer->running++;
  submit(minimizer, work);
}

static void count_test(struct minimizer *minimizer, const struct trial_work *work) {
  const struct test *test = &work->test;
  struct statistics *all = minimizer->statistics;
  struct pass_statistics *pass = &all->passes[work->trial->pass];
  const struct problem *problem = &test->compilation.problem;
  const char *name = minimizer->domain->passes[work->trial->pass].name;
  all->tests++;
  all->edit_seconds += test->edit_seconds;
  all->compile_seconds += test->compile_seconds;
  if (test->compilation.result.peak_memory_kb > all->peak_memory_kb)
    all->peak_memory_kb = test->compilation.result.peak_memory_kb;
  pass->tests++;
  pass->seconds += test->edit_seconds + test->compile_seconds;
  pass->invalid += test->verdict == VERDICT_INVALID;
  pass->crashed += problem->kind == PROBLEM_CRASH;
  if (minimizer->autosave)
    autosave_note_progress(
        minimizer->autosave,
        (struct progress){all->tests, minimizer->current.facts.instructions, name});

  minimizer->not_run_in_a_row =
      test->verdict == VERDICT_NOT_RUN ? minimizer->not_run_in_a_row + 1 : 0;
  if (minimizer->error)
    return;
  if (test->verdict == VERDICT_INVALID && minimizer->is_strict &&
      !minimizer->current.is_edited_as_text)
    minimizer->error = xformat("the pass %s made a bad candidate: %s", name, problem->text);
  if (minimizer->not_run_in_a_row >= MAX_NOT_RUN_IN_A_ROW ||
      (problem->kind == PROBLEM_NO_RESOURCE && work->tries >= TRIES_IF_NOT_RUN))
    minimizer->error =
        xformat("tests cannot run: %s", problem->kind ? problem->text : "they are killed");
}

static bool deserves_another_try(const struct minimizer *minimizer, const struct trial_work *work) {
  enum verdict verdict = work->test.verdict;
  if (verdict == VERDICT_NOT_RUN)
    return work->tries < TRIES_IF_NOT_RUN;
  return (verdict == VERDICT_COMPILES || verdict == VERDICT_OTHER_FAILURE) &&
         work->tries <= minimizer->extra_tries;
}

static struct trial *wait_for_trial(void *context) {
  struct minimizer *minimizer = context;
  while (!minimizer->error) {
    struct trial_work *work = (struct trial_work *)pool_wait(minimizer->pool, minimizer->cancel);
    if (!work)
      break;
    count_test(minimizer, work);
    if (!deserves_another_try(minimizer, work)) {
      account_for_idle_workers(minimizer);
      minimizer->running--;
      minimizer->untried += work->test.verdict == VERDICT_NOT_RUN;
      work->trial->verdict = work->test.verdict;
      return work->trial;
    }
    test_free(&work->test);
    submit(minimizer, work);
  }
  return NULL;
}

static void release_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct trial_work *work = trial->work;
  if (trial->verdict) {
    discard_work(&work->task);
    return;
  }
  account_for_idle_workers(minimizer);
  minimizer->running--;
  pool_abandon(minimizer->pool, &work->task);
}

// A test that takes shortcuts prints no stack dump.
static void inherit(char **field, const char *earlier) {
  if (**field)
    return;
  replace_string(field, xstrdup(earlier));
}

static bool accept_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct testcase *winner = &((struct trial_work *)trial->work)->test.candidate.testcase;
  struct pass_statistics *pass = &minimizer->statistics->passes[trial->pass];
  pass->kept++;
  minimizer->doubts_shortcuts = false;
  if (winner->facts.instructions < minimizer->current.facts.instructions)
    pass->instructions_removed +=
        minimizer->current.facts.instructions - winner->facts.instructions;
  if (winner->has_failure && minimizer->current.has_failure) {
    inherit(&winner->failure.pass, minimizer->current.failure.pass);
    inherit(&winner->failure.function, minimizer->current.failure.function);
  }
  testcase_take(&minimizer->current, winner);
  note_milestone(minimizer);
  if (minimizer->may_save)
    autosave_offer(minimizer->autosave, &minimizer->current);
  return load_current(minimizer);
}

bool minimizer_run(struct minimizer *minimizer, const bool *enabled) {
  struct search_host host = {minimizer,     minimizer->settings->jobs,
                             list_sites,    current_size,
                             start_trial,   wait_for_trial,
                             release_trial, accept_trial,
                             reach_pass};
  double started = minimizer->idle_since = clock_seconds();
  minimizer->pool = pool_create();
  bool finished =
      search_run(&host, minimizer->domain->passes, minimizer->domain->pass_count, enabled) &&
      settle_doubt(minimizer);
  pool_free(minimizer->pool);
  minimizer->statistics->search_seconds += clock_seconds() - started;
  return finished && !minimizer->error && !cancel_is_fired(minimizer->cancel);
}

void minimizer_free(struct minimizer *minimizer) {
  testcase_free(&minimizer->current);
  testcases_free(&minimizer->checkpoints);
  map_free(&minimizer->rejections.verdicts);
  minimizer->domain->free(minimizer->domain);
  free(minimizer->error);
}
