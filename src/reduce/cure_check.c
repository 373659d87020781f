#include "reduce/cure_check.h"

#include "process/thread_pool.h"
#include "syntax/module_header.h"

#include <string.h>

// An origin up to this size is explored in the background, and the result is tried only under its
// cures. For a larger origin it is cheaper to explore the result, and to try the origin only where
// the result fails.
enum { MAX_EXPLORED_INSTRUCTIONS = 500 };
// One compile of an origin beyond this size takes longer than the whole search.
enum { HUGE_INSTRUCTIONS = 20000 };

void cure_check_init(struct cure_check *check, const struct baseline *baseline,
                     const struct testcase *start, const struct cancel *cancel) {
  *check = (struct cure_check){cure_survey_make(baseline, &start->failure, cancel), baseline, start,
                               .interests.guards = baseline->interests->guards};
  FOR_ITEMS(interest, baseline->interests->all)
    interests_add(&check->interests, *interest);
  check->is_held = xcalloc(check->survey.possible.count + 1, sizeof *check->is_held);
}

// Makes the whole start the origin. Bitcode is turned into text, because an earlier release cannot
// read it, and because only text can be stripped of its GPU and features.
static void take_whole_start_as_origin(struct cure_check *check) {
  testcase_free(&check->origin);
  check->origin = testcase_copy(check->start);
  struct text printed = {0};
  if (module_is_bitcode(check->start->module.data) &&
      editor_convert(check->baseline->editor, &check->start->module, ENCODING_TEXT,
                     check->survey.cancel, &printed)) {
    text_free(&check->origin.module);
    check->origin.module = text_copy(&printed);
    check->origin.is_printed = true;
  }
  text_free(&printed);
}

static void *prepare_origin(void *context) {
  struct cure_check *check = context;
  const struct cure_survey *survey = &check->survey;
  FREED_BY(problem_free) struct problem problem = {0};
  if (check->isolated.testcase.command &&
      candidate_await(&check->isolated, &survey->setup.run.budget, survey->cancel, &problem))
    testcase_take(&check->origin, &check->isolated.testcase);
  else
    take_whole_start_as_origin(check);
  candidate_release_child(&check->isolated);
  if (check->origin.facts.instructions > MAX_EXPLORED_INSTRUCTIONS)
    return NULL;
  check->is_fixed = cure_survey_find_fix(survey, &check->origin.module, check->of_origin);
  check->is_explored = !check->is_fixed;
  if (check->is_explored)
    cure_survey_explore(survey, &check->origin.module, /*expects_fix=*/false, check->of_origin);
  return NULL;
}

void cure_check_begin(struct cure_check *check, const struct minimizer *minimizer) {
  if (!check->survey.possible.count || check->of_origin)
    return;
  check->of_origin = cure_survey_outcomes(&check->survey);
  // The last site of `focus` keeps the bodies of the function's callees.
  size_t sites = check->start->facts.functions > 1 && minimizer->policy->passes.has[PASS_focus]
                     ? editor_count_sites(minimizer->editor, PASS_focus, NULL)
                     : 0;
  struct site_range last = {(uint32_t)sites - 1, (uint32_t)sites};
  // The edit is given the search's run request, so that the search can reuse the engine's child
  // afterwards.
  if (sites)
    check->isolated = minimizer->editor->kind->make(
        minimizer->editor, &(struct trial){PASS_focus, &last, .range_count = 1},
        &minimizer->tester.setup.run);
  check->has_thread = minimizer->jobs > 1;
  if (check->has_thread)
    thread_start(&check->thread, prepare_origin, check);
}

// Waits for prepare_origin(). With one job there is no thread for that function, so it runs now,
// and the result does not depend on -j.
static void await_origin(struct cure_check *check) {
  if (!check->is_ready && check->has_thread)
    pthread_join(check->thread, NULL);
  else if (!check->is_ready)
    prepare_origin(check);
  check->is_ready = true;
}

// Whether the origin is to be tried under a cure that the result lacks. A huge origin is tried only
// under the later releases, and not under one that fails on the very operation of the result.
static bool is_worth_asking(const struct cure_check *check, size_t cure,
                            enum cure_outcome of_result) {
  if (check->origin.facts.instructions <= HUGE_INSTRUCTIONS)
    return cure_has_failed(of_result);
  return cure < check->survey.possible.later_releases &&
         (of_result == CURE_FAILS_OTHERWISE ||
          (of_result == CURE_FAILS_ALIKE && check->start->failure.weak));
}

// Fills in the outcomes that a comparison of the result with the origin needs.
static void try_both(struct cure_check *check, const struct text *result,
                     enum cure_outcome *of_result) {
  const struct cure_survey *survey = &check->survey;
  size_t count = survey->possible.count;
  FREED bool *is_wanted = xcalloc(count, sizeof *is_wanted);
  for (size_t i = 0; i < count; i++) {
    is_wanted[i] = check->of_origin[i] == CURE_COMPILES;
    if (check->is_held[i])
      of_result[i] = CURE_COMPILES; // The search has tested that.
  }
  if (check->is_explored) {
    cure_survey_try(survey, result, is_wanted, of_result);
    return;
  }
  cure_survey_explore(survey, result, check->is_fixed, of_result);
  for (size_t i = 0; i < count; i++)
    is_wanted[i] = is_worth_asking(check, i, of_result[i]);
  cure_survey_try(survey, &check->origin.module, is_wanted, check->of_origin);
}

// Whether the origin compiles under this cure in further runs too. A crash that depends on the heap
// may come and go, and one lucky run would then hold every candidate to a cure that the input
// lacks.
static bool cures_every_time(struct cure_check *check, size_t cure) {
  enum { REPEATS = 3 };
  const struct cure_survey *survey = &check->survey;
  int repeats = failure_depends_on_heap(check->start->failure.kind) ? REPEATS : 0;
  for (int i = 0; i < repeats && check->of_origin[cure] == CURE_COMPILES; i++)
    check->of_origin[cure] = cure_try(&survey->possible.items[cure], &check->origin.module,
                                      survey->failure, &survey->setup, survey->cancel);
  return check->of_origin[cure] == CURE_COMPILES;
}

static const struct cure *compare_with_origin(struct cure_check *check, const struct text *result) {
  FREED enum cure_outcome *of_result = cure_survey_outcomes(&check->survey);
  try_both(check, result, of_result);
  for (size_t i = 0; i < check->survey.possible.count; i++)
    if (check->of_origin[i] == CURE_COMPILES && cure_has_failed(of_result[i]) &&
        cures_every_time(check, i))
      return &check->survey.possible.items[i];
  return NULL;
}

// Tests that the origin has the input's failure, and gives it what the test has seen.
static bool origin_fails(struct cure_check *check, const struct tester *tester) {
  struct testcase *origin = &check->origin;
  FREED_BY(test_free)
  struct test test =
      tester_run_module(tester, origin->command, &origin->module, check->survey.cancel);
  origin->has_failure = test.verdict == VERDICT_INTERESTING;
  if (origin->has_failure)
    origin->failure = failure_copy(&test.compilation.failure);
  return origin->has_failure;
}

const struct cure *cure_check_find_missing(struct cure_check *check, const struct tester *tester,
                                           const struct testcase *result) {
  if (!check->of_origin)
    return NULL;
  await_origin(check);
  const struct cure *missing = compare_with_origin(check, &result->module);
  if (!missing || check->origin.has_failure || origin_fails(check, tester))
    return missing;
  // The function does not fail alone, so its cures have told nothing.
  take_whole_start_as_origin(check);
  memset(check->of_origin, 0, check->survey.possible.count * sizeof *check->of_origin);
  check->is_explored = check->is_fixed = false;
  return compare_with_origin(check, &result->module);
}

void cure_check_hold(struct cure_check *check, const struct cure *cure) {
  interests_add(&check->interests, interest_in_cure(cure));
  check->is_held[cure - check->survey.possible.items] = true;
  check->held++;
}

void cure_check_free(struct cure_check *check) {
  if (check->has_thread)
    await_origin(check);
  for (size_t i = 0; i < check->held; i++)
    free(check->interests.all.items[check->interests.all.count - 1 - i]);
  free(check->interests.all.items);
  free(check->is_held);
  free(check->of_origin);
  candidate_free(&check->isolated);
  testcase_free(&check->origin);
  cure_survey_free(&check->survey);
}
