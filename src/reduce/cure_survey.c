#include "reduce/cure_survey.h"

#include "process/thread_pool.h"

struct cure_survey cure_survey_make(const struct baseline *baseline, const struct failure *failure,
                                    const struct cancel *cancel) {
  struct cure_survey survey = {possible_cures(baseline, failure), failure, baseline->tester.setup,
                               baseline->jobs, cancel};
  struct run_request *run = &survey.setup.run;
  run->fidelity = baseline->settings->forbids_shortcuts ? RUN_WHOLE : RUN_FAST;
  run->extent = TO_FIRST_ERROR;
  run->output = OUTPUT_DROPPED;
  run->expects_success = run->ignores_kind_of_failure = true;
  run->budget = baseline_budget(baseline, PURPOSE_PROBE, baseline->first_test_seconds, failure);
  return survey;
}

void cure_survey_free(struct cure_survey *survey) {
  ARRAY_FREE(survey->possible, cure_free);
}

enum cure_outcome *cure_survey_outcomes(const struct cure_survey *survey) {
  return xcalloc(survey->possible.count + 1, sizeof(enum cure_outcome));
}

struct trials {
  const struct cure_survey *survey;
  const struct text *module;
  enum cure_outcome *outcomes;
  const bool *is_wanted; // NULL stands for all cures.
};

static void try_cure(const struct trials *trials, size_t index) {
  const struct cure_survey *survey = trials->survey;
  if (trials->outcomes[index] == CURE_NOT_TRIED && (!trials->is_wanted || trials->is_wanted[index]))
    trials->outcomes[index] = cure_try(&survey->possible.items[index], trials->module,
                                       survey->failure, &survey->setup, survey->cancel);
}

// Tries one cure, or all cures for other targets, which are the last. One after another, those can
// share a child of the engine.
static void try_group(void *context, size_t first) {
  const struct trials *trials = context;
  const struct cures *possible = &trials->survey->possible;
  for (size_t i = first; i < (first == possible->first_target ? possible->count : first + 1); i++)
    try_cure(trials, i);
}

void cure_survey_try(const struct cure_survey *survey, const struct text *module,
                     const bool *is_wanted, enum cure_outcome *outcomes) {
  pool_for_each(survey->jobs, survey->possible.first_target + 1, try_group,
                &(struct trials){survey, module, outcomes, is_wanted});
}

static size_t middle_of(size_t begin, size_t end) {
  return begin == end ? end : (begin + end - 1) / 2;
}

// Tries the later releases from `begin` up to, but not including, `end`. The release at `end` has
// been tried, and `before` is the outcome of the release before `begin`.
static void bisect_releases(const struct trials *trials, enum cure_outcome before, size_t begin,
                            size_t end) {
  if (begin == end || before == trials->outcomes[end])
    return;
  size_t middle = middle_of(begin, end);
  try_cure(trials, middle);
  bisect_releases(trials, before, begin, middle);
  bisect_releases(trials, trials->outcomes[middle], middle + 1, end);
}

bool cure_survey_find_fix(const struct cure_survey *survey, const struct text *module,
                          enum cure_outcome *outcomes) {
  if (!survey->possible.later_releases)
    return false;
  size_t newest = survey->possible.later_releases - 1;
  try_cure(&(struct trials){survey, module, .outcomes = outcomes}, newest);
  if (outcomes[newest] != CURE_COMPILES)
    return false;
  cure_prepare(&survey->possible.items[newest], &survey->setup);
  cure_prepare(&survey->possible.items[middle_of(0, newest)], &survey->setup);
  return true;
}

// Runs one task of cure_survey_explore(). The task with the index of the newest release bisects all
// later releases, and the tasks of the other releases among those do nothing.
static void explore_group(void *context, size_t first) {
  const struct trials *trials = context;
  size_t later = trials->survey->possible.later_releases;
  if (first + 1 == later)
    bisect_releases(trials, CURE_FAILS_ALIKE, 0, first);
  else if (first >= later && (!later || trials->survey->possible.needs_all ||
                              trials->outcomes[later - 1] != CURE_COMPILES))
    try_group(context, first);
}

void cure_survey_explore(const struct cure_survey *survey, const struct text *module,
                         bool expects_fix, enum cure_outcome *outcomes) {
  size_t later = survey->possible.later_releases;
  if (later) {
    FREED bool *is_first = xcalloc(survey->possible.count, sizeof *is_first);
    is_first[middle_of(0, later - 1)] = expects_fix;
    is_first[later - 1] = true;
    cure_survey_try(survey, module, is_first, outcomes);
  }
  pool_for_each(survey->jobs, survey->possible.first_target + 1, explore_group,
                &(struct trials){survey, module, .outcomes = outcomes});
}
