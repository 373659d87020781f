#include "reduce/split_functions.h"

#include "process/thread_pool.h"

#include <stdlib.h>
#include <string.h>

struct split {
  struct tester tester;
  struct editor *editor;
  const struct cancel *cancel;
  enum split_goal goal;
  pthread_mutex_t lock;
  // This array has a test case for each site. A test case is empty unless its site is the first
  // with its failure.
  struct testcase *found;
  struct map first_of; // This map leads from a failure to its first site, plus one.
};

// Keeps the test case unless an earlier site has the same failure. With FIRST_FAILURE, all failures
// share the key 1.
static void keep_if_first(struct split *split, size_t site, struct testcase *testcase) {
  uintptr_t key = split->goal == FIRST_FAILURE
                      ? 1
                      : hash_bytes(testcase->failure.id, sizeof testcase->failure.id);
  size_t earlier = map_get_word(&split->first_of, key);
  if (earlier && earlier - 1 < site)
    return;
  if (earlier)
    testcase_free(&split->found[earlier - 1]);
  map_put_word(&split->first_of, key, site + 1);
  testcase_take(&split->found[site], testcase);
}

static void try_site(void *context, size_t site) {
  struct split *split = context;
  pthread_mutex_lock(&split->lock);
  // With FIRST_FAILURE, a site needs no test once an earlier one has failed. Key 1 holds that site.
  size_t found = map_get_word(&split->first_of, 1);
  pthread_mutex_unlock(&split->lock);
  if ((found && found - 1 < site) || cancel_is_fired(split->cancel))
    return;
  FREED_BY(test_free)
  struct test test = test_of(editor_make_site(split->editor, DERIVE_FUNCTION_ALONE, site));
  tester_run(&split->tester, &test, NULL, split->cancel);
  pthread_mutex_lock(&split->lock);
  if (test.verdict == VERDICT_INTERESTING)
    keep_if_first(split, site, &test.candidate.testcase);
  pthread_mutex_unlock(&split->lock);
}

struct testcases split_functions(const struct baseline *baseline, enum split_goal goal,
                                 const struct cancel *cancel, char **error) {
  struct editor *editor = baseline->editor;
  if (!editor_set_current(editor, &editor->input, &no_edit_policy, cancel, error))
    return (struct testcases){0};
  size_t count = editor_count_sites(editor, DERIVE_FUNCTION_ALONE, NULL);
  struct split split = {baseline->tester, editor, cancel, goal,
                        .found = xcalloc(count, sizeof *split.found)};
  pool_for_each(baseline->jobs, count, try_site, &split);
  // The test cases are collected in the order of their sites, so timing does not affect the result.
  struct testcases testcases = {0};
  for (size_t i = 0; i < count; i++)
    if (split.found[i].module.data)
      ARRAY_PUSH(testcases, split.found[i]);
  free(split.found);
  map_free(&split.first_of);
  return testcases;
}

struct survey {
  const struct tester *tester;
  struct editor *editor;
  const struct cancel *cancel;
  struct list names; // The function's name for each site, where the editor has names.
  char **failing;    // The name of the function that fails at each site, or NULL.
};

// Tests one function alone. Returns the name of the function that fails, which is "" if the
// compiler names none. Returns NULL if the failure is not there.
static char *test_alone(const struct survey *survey, const struct tester *tester, size_t site) {
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  struct trial trial = {DERIVE_FUNCTION_ALONE, &range, .range_count = 1};
  FREED_BY(test_free)
  struct test test =
      test_of(survey->editor->kind->make(survey->editor, &trial, &tester->setup.run));
  tester_run(tester, &test, NULL, survey->cancel);
  return test.verdict == VERDICT_INTERESTING && test.compilation.has_failure
             ? xstrdup(test.compilation.failure.function)
             : NULL;
}

// Finds the function that fails at a site. Its name comes from the failure, or else from the
// editor.
static void survey_site(void *context, size_t site) {
  struct survey *survey = context;
  const char *own = site < survey->names.count ? survey->names.items[site] : "";
  char *named = test_alone(survey, survey->tester, site);
  // A quick test prints no stack dump, which would tell whether a callee is the one that fails.
  const char *first = survey->tester->setup.run.expected->function;
  if (named && !*named && *first && strcmp(own, first) != 0) {
    struct tester dumping = *survey->tester;
    dumping.setup.run.needs_stack_dump = true;
    replace_string(&named, test_alone(survey, &dumping, site));
  }
  if (named && !*named)
    replace_string(&named, xstrdup(own));
  survey->failing[site] = named;
}

struct list split_failing_functions(const struct baseline *baseline, const struct cancel *cancel) {
  struct editor *editor = baseline->editor;
  FREED char *error = NULL;
  if (!editor_set_current(editor, &editor->input, &no_edit_policy, cancel, &error))
    return (struct list){0};
  struct tester tester = baseline_tester_for(baseline, &baseline->testcase.failure);
  struct survey survey = {&tester, editor, cancel, .failing = NULL};
  size_t count = editor_count_sites(editor, DERIVE_FUNCTION_ALONE, &survey.names);
  survey.failing = xcalloc(count, sizeof *survey.failing);
  pool_for_each(baseline->jobs, count, survey_site, &survey);
  struct list functions = {0};
  for (size_t i = 0; i < count; i++)
    if (survey.failing[i])
      list_adopt_once(&functions, survey.failing[i]);
  free(survey.failing);
  list_free(&survey.names);
  return functions;
}
