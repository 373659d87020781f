// Most functions here are the callbacks of the search_host that minimizer_run() gives to the
// search; see search/search_host.h.
#include "reduce/minimizer.h"

#include "search/search.h"
#include "support/clock.h"

#include <stdlib.h>

// A killed test is tried again. If a long run of tests cannot start or is killed, the fault lies
// with this program or the machine, and not with the candidates.
enum { TRIES_IF_NOT_RUN = 3, MAX_NOT_RUN_IN_A_ROW = 100 };

// The task that tests one trial in the thread pool.
struct trial_work {
  struct task task;
  struct minimizer *minimizer;
  struct trial *trial;
  struct tester tester;
  struct test test;
  unsigned tries;
  // See module_shape(). Both numbers are 0 while the current module is not printed.
  uint64_t current_shape, edit;
  size_t pass; // The trial may be gone when an abandoned task runs.
};

static bool load_current(struct minimizer *minimizer) {
  double started = clock_seconds();
  const struct testcase *current = &minimizer->current;
  minimizer->current_shape = current->is_printed ? module_shape(&current->module) : 0;
  futile_edits_advance(&minimizer->futile, minimizer->editor->kind->size(current));
  bool ok = editor_set_current(minimizer->editor, &minimizer->current, minimizer->policy,
                               minimizer->cancel, &minimizer->error);
  minimizer->statistics->load_seconds += clock_seconds() - started;
  return ok;
}

// Records the current test case in the statistics and among the checkpoints, if it has shrunk
// enough.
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
  map_free(&minimizer->rejections.verdicts); // The tester may have changed.
  minimizer->has_lost_failure = false;
  return load_current(minimizer);
}

// Lists a pass's sites for the search. A pass that crashes here is counted, and only ends the
// search if the minimizer is strict.
static size_t list_sites(void *context, size_t pass, const uint32_t **weights) {
  struct minimizer *minimizer = context;
  struct editor *editor = minimizer->editor;
  size_t count;
  if (!editor->kind->list(editor, pass, weights, &count)) {
    minimizer->statistics->passes[pass].crashed++;
    minimizer->untried++;
    if (minimizer->is_strict && !minimizer->error)
      minimizer->error = xformat(
          "the pass %s crashed while it looked for places to edit; leave it out with --skip-passes",
          editor->kind->passes[pass].name);
  }
  return count;
}

static uint64_t current_size(void *context) {
  const struct minimizer *minimizer = context;
  return minimizer->editor->kind->size(&minimizer->current);
}

static void account_for_idle_workers(struct minimizer *minimizer) {
  double now = clock_seconds();
  minimizer->statistics->idle_seconds +=
      (now - minimizer->idle_since) * (double)(minimizer->jobs - minimizer->running);
  minimizer->idle_since = now;
}

// Waits for the candidate's text, and returns whether its edit is known to lose the failure.
static bool is_futile(struct trial_work *work, const struct cancel *cancel) {
  struct test *test = &work->test;
  if (!work->current_shape || !candidate_await(&test->candidate, &work->tester.setup.run.budget,
                                               cancel, &test->compilation.problem))
    return false;
  work->edit = module_shape(test->candidate.module) - work->current_shape + 2 * work->pass;
  if (!futile_edits_has(&work->minimizer->futile, work->edit))
    return false;
  candidate_release_child(&test->candidate);
  return true;
}

// Tests a candidate in a worker. If the failure comes and goes, the cache of rejections is not
// used, as it would answer every further try.
static void run_work(struct task *task, const struct cancel *cancel) {
  struct trial_work *work = (struct trial_work *)task;
  struct minimizer *minimizer = work->minimizer;
  if (is_futile(work, cancel)) {
    work->test.verdict = VERDICT_FUTILE;
    return;
  }
  tester_run(&work->tester, &work->test, minimizer->extra_tries ? NULL : &minimizer->rejections,
             cancel);
  // The search needs only the verdict and the failure, and the compiler's output can be large.
  process_result_free(&work->test.compilation.result);
}

static void discard_work(struct task *task) {
  test_free(&((struct trial_work *)task)->test);
  free(task);
}

// A candidate that is much slower than the module that it came from holds up all trials that wait
// for its verdict, and is a poor next module anyway. Processor time does not depend on the
// machine's load.
struct tester minimizer_tester_for_edits_of(const struct minimizer *minimizer,
                                            const struct testcase *parent) {
  // The first slow candidates get long enough to show that they hang, and are not just unlucky.
  enum { HANGS_TO_BELIEVE = 2 };
  bool has_seen_hangs = minimizer->hangs >= HANGS_TO_BELIEVE;
  const double least_seconds = has_seen_hangs ? 0.05 : 1, factor = has_seen_hangs ? 2 : 3;
  struct tester tester = minimizer->tester;
  double usual = parent->processor_seconds, *limit = &tester.setup.run.budget.processor_seconds;
  if (!minimizer->cuts_slow_tests || parent->failure.kind == FAILURE_HANG || usual <= 0)
    return tester;
  // The first module's time bounds the limit, which could otherwise grow with every step.
  double first = minimizer->checkpoints.items[0].processor_seconds;
  *limit = fmin(*limit, least_seconds + factor * (first > 0 ? fmin(first, usual) : usual));
  return tester;
}

// Makes the trial's candidate and queues its test. Each test has a copy of the tester, because its
// time limit depends on the current module.
static void submit(struct minimizer *minimizer, struct trial_work *work) {
  work->tester = minimizer_tester_for_edits_of(minimizer, &minimizer->current);
  work->test = test_of(
      minimizer->editor->kind->make(minimizer->editor, work->trial, &work->tester.setup.run));
  work->tries++;
  pool_submit(minimizer->pool, &work->task);
}

// Tests the unchanged module if the shortcuts are still in doubt. Returns false if they lose the
// failure.
static bool check_shortcuts(struct minimizer *minimizer) {
  if (minimizer->must_check_shortcuts) {
    FREED_BY(test_free)
    struct test test = test_of(minimizer->editor->kind->unchanged(minimizer->editor));
    tester_run(&minimizer->tester, &test, NULL, minimizer->cancel);
    minimizer->has_lost_failure = test.verdict != VERDICT_INTERESTING;
  }
  minimizer->must_check_shortcuts = false;
  return !minimizer->has_lost_failure;
}

// Checks the shortcuts once the search is past the first passes, which work on the unprinted input.
static bool reach_pass(void *context, size_t pass) {
  struct minimizer *minimizer = context;
  bool works_on_input = minimizer->editor->kind->passes[pass].properties & NEEDS_NO_PRINT;
  return (works_on_input && pass != PASS_reprint) || check_shortcuts(minimizer);
}

static void start_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct trial_work *work = xcalloc(1, sizeof *work);
  *work = (struct trial_work){.task = {.run = run_work, .discard = discard_work},
                              .minimizer = minimizer,
                              .trial = trial,
                              .current_shape = minimizer->current_shape,
                              .pass = trial->pass};
  trial->work = work;
  account_for_idle_workers(minimizer);
  minimizer->running++;
  submit(minimizer, work);
}

// Adds a finished test to the statistics, and sets the error if the search cannot go on.
static void count_test(struct minimizer *minimizer, const struct trial_work *work) {
  const struct test *test = &work->test;
  struct statistics *all = minimizer->statistics;
  struct pass_statistics *pass = &all->passes[work->trial->pass];
  const struct problem *problem = &test->compilation.problem;
  const char *name = minimizer->editor->kind->passes[work->trial->pass].name;
  all->tests += test->verdict != VERDICT_FUTILE;
  all->edit_seconds += test->edit_seconds;
  all->compile_seconds += test->compile_seconds;
  if (test->compilation.result.peak_memory_kb > all->peak_memory_kb)
    all->peak_memory_kb = test->compilation.result.peak_memory_kb;
  pass->tests += test->verdict != VERDICT_FUTILE;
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
  // Edits of IR as text are expected to be invalid at times, so even a strict run allows that.
  if (test->verdict == VERDICT_INVALID && minimizer->is_strict &&
      !minimizer->current.is_edited_as_text)
    minimizer->error = xformat("the pass %s made a bad candidate: %s", name, problem->text);
  if (minimizer->not_run_in_a_row >= MAX_NOT_RUN_IN_A_ROW ||
      (problem->kind == PROBLEM_NO_RESOURCE && work->tries >= TRIES_IF_NOT_RUN))
    minimizer->error =
        xformat("tests cannot run: %s",
                problem->kind ? problem->text : "something kills them, perhaps for lack of memory");
}

// A test is repeated if it could not run, or if it may have missed a failure that comes and goes.
static bool deserves_another_try(const struct minimizer *minimizer, const struct trial_work *work) {
  enum verdict verdict = work->test.verdict;
  if (verdict == VERDICT_NOT_RUN)
    return work->tries < TRIES_IF_NOT_RUN;
  return (verdict == VERDICT_COMPILES || verdict == VERDICT_OTHER_FAILURE) &&
         work->tries <= minimizer->extra_tries;
}

// Returns the next trial whose verdict is final. Returns NULL after a cancel or an error, which
// ends the search.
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
      work->trial->mark = work->edit;
      return work->trial;
    }
    test_free(&work->test);
    submit(minimizer, work);
  }
  return NULL;
}

static void note_rejection(void *context, const struct trial *trial) {
  struct minimizer *minimizer = context;
  enum verdict verdict = trial->verdict;
  minimizer->hangs += verdict == VERDICT_TIMED_OUT;
  if (trial->mark && (verdict == VERDICT_COMPILES || verdict == VERDICT_OTHER_FAILURE ||
                      verdict == VERDICT_TIMED_OUT))
    futile_edits_note(&minimizer->futile, trial->mark);
}

static void release_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct trial_work *work = trial->work;
  // A trial with a verdict has left the pool. Any other trial is still the pool's, which cancels
  // and discards it.
  if (trial->verdict) {
    discard_work(&work->task);
    return;
  }
  account_for_idle_workers(minimizer);
  minimizer->running--;
  pool_abandon(minimizer->pool, &work->task);
}

// Fills an empty field of a failure from the previous failure. A test that takes shortcuts prints
// no stack dump, and so names no pass and no function.
static void inherit_if_empty(char **field, const char *earlier) {
  if (**field)
    return;
  replace_string(field, xstrdup(earlier));
}

// Makes the trial's candidate the current test case, and has the editor load it.
static bool accept_trial(void *context, struct trial *trial) {
  struct minimizer *minimizer = context;
  struct testcase *winner = &((struct trial_work *)trial->work)->test.candidate.testcase;
  struct pass_statistics *pass = &minimizer->statistics->passes[trial->pass];
  pass->kept++;
  minimizer->must_check_shortcuts = false;
  if (winner->facts.instructions < minimizer->current.facts.instructions)
    pass->instructions_removed +=
        minimizer->current.facts.instructions - winner->facts.instructions;
  if (winner->has_failure && minimizer->current.has_failure) {
    inherit_if_empty(&winner->failure.pass, minimizer->current.failure.pass);
    inherit_if_empty(&winner->failure.function, minimizer->current.failure.function);
  }
  // A tool that is ended as soon as it has told its failure has no processor time, but its test has
  // taken longer than that.
  if (winner->processor_seconds <= 0)
    winner->processor_seconds = ((struct trial_work *)trial->work)->test.compile_seconds;
  testcase_take(&minimizer->current, winner);
  note_milestone(minimizer);
  if (minimizer->may_save)
    autosave_offer(minimizer->autosave, &minimizer->current);
  return load_current(minimizer);
}

bool minimizer_run(struct minimizer *minimizer, const bool *enabled) {
  struct search_host host = {minimizer,   minimizer->jobs, list_sites,    current_size,
                             start_trial, wait_for_trial,  release_trial, accept_trial,
                             reach_pass,  note_rejection};
  double started = minimizer->idle_since = clock_seconds();
  minimizer->pool = pool_create();
  const struct editor_kind *kind = minimizer->editor->kind;
  struct pass_set chosen;
  for (size_t i = 0; i < kind->pass_count; i++)
    chosen.has[i] = (!enabled || enabled[i]) && (!kind->has_pass || kind->has_pass(i));
  bool finished =
      search_run(&host, kind->passes, kind->pass_count, chosen.has) && check_shortcuts(minimizer);
  pool_free(minimizer->pool);
  minimizer->statistics->search_seconds += clock_seconds() - started;
  return finished && !minimizer->error && !cancel_is_fired(minimizer->cancel);
}

void minimizer_free(struct minimizer *minimizer) {
  testcase_free(&minimizer->current);
  testcases_free(&minimizer->checkpoints);
  map_free(&minimizer->rejections.verdicts);
  futile_edits_clear(&minimizer->futile);
  free(minimizer->error);
}
