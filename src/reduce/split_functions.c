#include "reduce/split_functions.h"

#include "process/thread_pool.h"

#include <stdlib.h>

struct split {
  struct tester tester;
  struct domain *domain;
  const struct cancel *cancel;
  enum split_goal goal;
  pthread_mutex_t lock;
  struct testcase *found; // for each site; empty where it is not the first of its failure
  struct map first_of;    // from a failure to its site, plus one
};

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
  size_t found = map_get_word(&split->first_of, 1);
  pthread_mutex_unlock(&split->lock);
  if ((found && found - 1 < site) || cancel_is_fired(split->cancel))
    return;
  FREED_BY(test_free)
  struct test test = test_of(domain_make_site(split->domain, DERIVE_FUNCTION_ALONE, site));
  tester_run(&split->tester, &test, NULL, split->cancel);
  pthread_mutex_lock(&split->lock);
  if (test.verdict == VERDICT_KEEPS)
    keep_if_first(split, site, &test.candidate.testcase);
  pthread_mutex_unlock(&split->lock);
}

struct testcases split_functions(const struct settings *settings, const struct tester *tester,
                                 struct domain *domain, const struct cancel *cancel,
                                 enum split_goal goal) {
  size_t count = domain_count_sites(domain, DERIVE_FUNCTION_ALONE, NULL);
  struct split split = {*tester, domain, cancel, goal,
                        .found = xcalloc(count, sizeof *split.found)};
  split.tester.setup.options.shortcuts = settings_shortcuts(settings);
  pool_for_each(settings->jobs, count, try_site, &split);
  struct testcases testcases = {0};
  for (size_t i = 0; i < count; i++)
    if (split.found[i].module.data)
      ARRAY_PUSH(testcases, split.found[i]);
  free(split.found);
  map_free(&split.first_of);
  return testcases;
}
