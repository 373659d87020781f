#include "reduce/descent.h"

#include "support/clock.h"

#include <stdlib.h>
#include <string.h>

// A killed test is tried again. If nothing runs at all, the tool is broken, not the candidates.
enum { TRIES_IF_NOT_RUN = 3, MAX_NOT_RUN_IN_A_ROW = 100 };

struct candidate {
  struct task task;
  struct descent *descent;
  struct trial *trial;
  struct judge judge;
  struct test test;
  unsigned tries;
};

static const struct cancel *cancel_of(const struct descent *descent) {
  return descent->workspace->cancel;
}

static bool load_current(struct descent *descent) {
  const struct specimen *current = &descent->current;
  struct request load = {
      .is = {.is_printed = current->is_printed,
             .is_measured = true,
             .facts = current->facts,
             .policy = {descent->guards, descent->passes, descent->judge.settings->anonymizes,
                        descent->keeps_use_order}},
      .module = current->text,
      .function = current->failure.function,
      .operation = current->failure.operation,
      .subject = current->failure.subject};
  double started = clock_seconds();
  enum load_result result = workspace_load(descent->workspace, &load, &descent->error);
  descent->statistics->load_seconds += clock_seconds() - started;
  return result == LOAD_DONE;
}

static void note_milestone(struct descent *descent) {
  struct statistics *statistics = descent->statistics;
  uint64_t size = descent->current.facts.instructions;
  size_t count = statistics->milestones.count;
  if (!count || size < statistics->milestones.items[count - 1].instructions * 49 / 50)
    ARRAY_PUSH(statistics->milestones,
               (struct milestone){clock_seconds() - descent->started, size});
  struct specimens *kept = &descent->milestones;
  if (!kept->count ||
      descent->current.text.length <= kept->items[kept->count - 1].text.length / 2) {
    struct specimen copy;
    specimen_copy(&copy, &descent->current);
    ARRAY_PUSH(*kept, copy);
  }
}

bool descent_begin_at(struct descent *descent, const struct specimen *specimen) {
  struct specimen copy;
  specimen_copy(&copy, specimen);
  specimen_free(&descent->current);
  descent->current = copy;

  note_milestone(descent);
  // The judge may be another now.
  map_free(&descent->rejections.verdicts);
  workspace_dismiss_parked(descent->workspace);
  return load_current(descent);
}

static size_t list_sites(void *context, size_t pass, const uint32_t **weights) {
  struct descent *descent = context;
  struct site_listing *listing = &descent->listings[pass];
  if (!workspace_list(descent->workspace, (enum pass_id)pass, listing)) {
    descent->statistics->passes[pass].crashed++;
    descent->untried++;
    if (descent->judge.settings->is_strict && !descent->error)
      descent->error = xformat("the pass %s crashed listing its sites", pass_infos[pass].name);
  }
  *weights = (const void *)listing->reply.data;
  return listing->count;
}

static uint64_t current_size(void *context) {
  return ((struct descent *)context)->current.facts.instructions;
}

static void account_for_idle_workers(struct descent *descent) {
  double now = clock_seconds();
  descent->statistics->idle_seconds +=
      (now - descent->idle_since) * (double)(descent->judge.settings->jobs - descent->running);
  descent->idle_since = now;
}

static void run_candidate(struct task *task, const struct cancel *cancel) {
  struct candidate *candidate = (struct candidate *)task;
  struct descent *descent = candidate->descent;
  judge_finish(&candidate->judge, &candidate->test,
               descent->tries > 1 ? NULL : &descent->rejections, cancel);
  ending_free(&candidate->test.ending);
}

static void discard_candidate(struct task *task) {
  test_free(&((struct candidate *)task)->test);
  free(task);
}

// A candidate that takes much longer than the module that it came from holds up all that wait for
// its verdict, and is a poor next module anyway. Processor time does not depend on the load.
static double processor_limit(const struct descent *descent) {
  const double least_seconds = 1, factor = 3;
  const struct specimen *current = &descent->current;
  if (descent->judge.settings->timeout_seconds > 0 || current->failure.kind == FAILURE_HANG ||
      current->processor_seconds <= 0)
    return 0;
  // Bounded by the first module's time, or it could triple with every step.
  double first = descent->milestones.items[0].processor_seconds;
  return least_seconds +
         factor *
             (first > 0 && first < current->processor_seconds ? first : current->processor_seconds);
}

static void submit(struct descent *descent, struct candidate *candidate) {
  bool may_grow = candidate->trial->pass == PASS_reprint; // it has a site only once
  candidate->judge = descent->judge;
  candidate->judge.processor_limit_seconds = processor_limit(descent);
  judge_start_edit(&candidate->judge, descent->workspace, candidate->trial, may_grow,
                   &candidate->test);
  candidate->tries++;
  pool_submit(descent->pool, &candidate->task);
}

static void start_trial(void *context, struct trial *trial) {
  struct descent *descent = context;
  struct candidate *candidate = xcalloc(1, sizeof *candidate);
  *candidate = (struct candidate){.task = {.run = run_candidate, .discard = discard_candidate},
                                  .descent = descent,
                                  .trial = trial};
  trial->work = candidate;
  account_for_idle_workers(descent);
  descent->running++;
  submit(descent, candidate);
}

static void count_test(struct descent *descent, const struct candidate *candidate) {
  const struct test *test = &candidate->test;
  struct statistics *all = descent->statistics;
  struct pass_statistics *pass = &all->passes[candidate->trial->pass];
  const char *name = pass_infos[candidate->trial->pass].name;
  all->tests++;
  all->edit_seconds += test->edit_seconds;
  all->compile_seconds += test->compile_seconds;
  if (test->peak_memory_kb > all->peak_memory_kb)
    all->peak_memory_kb = test->peak_memory_kb;
  pass->tests++;
  pass->seconds += test->edit_seconds + test->compile_seconds;
  pass->invalid += test->verdict == VERDICT_INVALID;
  pass->crashed += test->edit_crashed;
  keeper_note_progress(descent->keeper,
                       &(struct progress){all->tests, descent->current.facts.instructions, name});

  descent->not_run_in_a_row = test->verdict == VERDICT_NOT_RUN ? descent->not_run_in_a_row + 1 : 0;
  if (descent->error)
    return;
  if (test->verdict == VERDICT_INVALID && descent->judge.settings->is_strict)
    descent->error = xformat("the pass %s made a bad candidate: %s", name, test->problem);
  if (descent->not_run_in_a_row >= MAX_NOT_RUN_IN_A_ROW ||
      (test->verdict == VERDICT_NOT_RUN && test->load == LOAD_DONE && test->problem))
    descent->error =
        xformat("tests cannot run: %s", test->problem ? test->problem : "they are killed");
}

static bool deserves_another_try(const struct descent *descent, const struct candidate *candidate) {
  enum verdict verdict = candidate->test.verdict;
  if (verdict == VERDICT_NOT_RUN)
    return candidate->tries < TRIES_IF_NOT_RUN;
  return (verdict == VERDICT_COMPILES || verdict == VERDICT_OTHER_FAILURE) &&
         candidate->tries < descent->tries;
}

static struct trial *wait_for_trial(void *context) {
  struct descent *descent = context;
  while (!descent->error) {
    struct candidate *candidate = (struct candidate *)pool_wait(descent->pool, cancel_of(descent));
    if (!candidate)
      break;
    count_test(descent, candidate);
    if (!deserves_another_try(descent, candidate)) {
      account_for_idle_workers(descent);
      descent->running--;
      descent->untried += candidate->test.verdict == VERDICT_NOT_RUN;
      candidate->trial->verdict = candidate->test.verdict;
      return candidate->trial;
    }
    test_free(&candidate->test);
    submit(descent, candidate);
  }
  return NULL;
}

static void release_trial(void *context, struct trial *trial) {
  struct descent *descent = context;
  struct candidate *candidate = trial->work;
  if (trial->verdict) {
    discard_candidate(&candidate->task);
    return;
  }
  account_for_idle_workers(descent);
  descent->running--;
  pool_abandon(descent->pool, &candidate->task);
}

// A test that takes shortcuts prints no stack dump.
static void inherit(char **field, const char *earlier) {
  if (**field)
    return;
  free(*field);
  *field = xstrdup(earlier);
}

static bool accept_trial(void *context, struct trial *trial) {
  struct descent *descent = context;
  struct specimen *winner = &((struct candidate *)trial->work)->test.specimen;
  struct pass_statistics *pass = &descent->statistics->passes[trial->pass];
  pass->kept++;
  if (winner->facts.instructions < descent->current.facts.instructions)
    pass->instructions_removed += descent->current.facts.instructions - winner->facts.instructions;
  if (winner->has_failure && descent->current.has_failure) {
    inherit(&winner->failure.pass, descent->current.failure.pass);
    inherit(&winner->failure.function, descent->current.failure.function);
  }
  specimen_free(&descent->current);
  descent->current = *winner;
  *winner = (struct specimen){0};
  note_milestone(descent);
  if (descent->may_save)
    keeper_offer(descent->keeper, &descent->current);
  return load_current(descent);
}

bool descent_run(struct descent *descent, uint64_t passes) {
  struct search_host host = {descent,       descent->judge.settings->jobs,
                             list_sites,    current_size,
                             start_trial,   wait_for_trial,
                             release_trial, accept_trial};
  double started = descent->idle_since = clock_seconds();
  descent->pool = pool_create();
  bool finished = search_run(&host, pass_infos, SEARCHED_PASSES, passes | PASS_BIT(PASS_reprint));
  pool_free(descent->pool);
  descent->statistics->search_seconds += clock_seconds() - started;
  return finished && !descent->error && !cancel_is_fired(cancel_of(descent));
}

void descent_free(struct descent *descent) {
  specimen_free(&descent->current);
  specimens_free(&descent->milestones);
  map_free(&descent->rejections.verdicts);
  for (size_t i = 0; i < PASS_COUNT; i++)
    text_free(&descent->listings[i].reply);
  free(descent->error);
}
