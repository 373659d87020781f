#include "reduce/survey.h"

#include "pool/pool.h"
#include "reduce/shortcuts.h"

#include <stdlib.h>
#include <string.h>

struct survey {
  struct judge judge;
  struct workspace *workspace;
  bool first_is_enough;
  pthread_mutex_t lock;
  struct specimen *found; // for each site; empty where it is not the first of its failure
  struct map first_of;    // from a failure to its site, plus one
};

static void keep_if_first(struct survey *survey, size_t site, struct specimen *specimen) {
  uintptr_t key =
      survey->first_is_enough ? 1 : hash_bytes(specimen->failure.id, sizeof specimen->failure.id);
  size_t earlier = map_get_word(&survey->first_of, key);
  if (earlier && earlier - 1 < site)
    return;
  if (earlier)
    specimen_free(&survey->found[earlier - 1]);
  map_put_word(&survey->first_of, key, site + 1);
  survey->found[site] = *specimen;
  *specimen = (struct specimen){0};
}

static void try_site(void *context, size_t site) {
  struct survey *survey = context;
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  struct test test;
  pthread_mutex_lock(&survey->lock);
  size_t found = map_get_word(&survey->first_of, 1);
  bool is_moot = (found && found - 1 < site) || cancel_is_fired(survey->workspace->cancel);
  if (!is_moot)
    judge_start_edit(&survey->judge, survey->workspace,
                     &(struct trial){.pass = PASS_alone, .ranges = &range, .range_count = 1}, true,
                     &test);
  pthread_mutex_unlock(&survey->lock);
  if (is_moot)
    return;
  judge_finish(&survey->judge, &test, NULL, survey->workspace->cancel);
  pthread_mutex_lock(&survey->lock);
  if (test.verdict == VERDICT_KEEPS)
    keep_if_first(survey, site, &test.specimen);
  pthread_mutex_unlock(&survey->lock);
  test_free(&test);
}

struct specimens survey_functions(const struct judge *judge, struct workspace *workspace,
                                  bool first_is_enough) {
  struct site_listing listing = {0};
  workspace_list(workspace, PASS_alone, &listing);
  struct survey survey = {*judge,
                          workspace,
                          first_is_enough,
                          PTHREAD_MUTEX_INITIALIZER,
                          xcalloc(listing.count, sizeof *survey.found),
                          {0}};
  judge_take_shortcuts(&survey.judge, true);
  pool_for_each(judge->settings->jobs, listing.count, try_site, &survey);
  struct specimens specimens = {0};
  for (size_t i = 0; i < listing.count; i++)
    if (survey.found[i].text.data)
      ARRAY_PUSH(specimens, survey.found[i]);
  free(survey.found);
  map_free(&survey.first_of);
  text_free(&listing.reply);
  return specimens;
}
