#include "report/triggers.h"

#include "pool/pool.h"
#include "report/json.h"
#include "report/prose.h"

#include <stdlib.h>
#include <string.h>

// In a larger module, one change says little.
enum { MAX_INSTRUCTIONS = 200 };

struct canvass {
  const struct recipe *recipe;
  struct workspace workspace;
  pthread_mutex_t lock;
  struct triggers triggers;
};

// These kinds say what went wrong; of two signals or two errors, more must agree.
static bool is_same_kind(const struct failure *one, const struct failure *other) {
  bool kind_tells = one->kind == FAILURE_CANNOT_SELECT || one->kind == FAILURE_LEGALIZE ||
                    one->kind == FAILURE_TRANSLATE || one->kind == FAILURE_REGISTER_BANK;
  return one->kind == other->kind &&
         ((kind_tells && !one->weak && !other->weak) || strcmp(one->family, other->family) == 0);
}

static void try_neighbour(void *context, size_t site) {
  struct canvass *canvass = context;
  const struct recipe *recipe = canvass->recipe;
  struct neighbour *neighbour = &canvass->triggers.items[site];
  if (cancel_is_fired(recipe->probe.cancel))
    return;
  struct site_range range = {(uint32_t)site, (uint32_t)site + 1};
  struct request request = {
      .is = {.action = ACTION_EDIT, .edits = true, .pass = PASS_neighbours, .may_grow = true},
      .sites = &range,
      .site_ranges = 1};
  struct job job;
  pthread_mutex_lock(&canvass->lock);
  workspace_start_job(&canvass->workspace, &request, &job);
  pthread_mutex_unlock(&canvass->lock);
  struct reply_header reply;
  struct text module = {0};
  bool was_made = job_next(&job, 0, recipe->probe.cancel, &reply, &module) == JOB_REPLIED &&
                  reply.kind == REPLY_EDITED;
  job_close(&job);
  struct test test = {0};
  if (was_made)
    neighbour->outcome = probe_run(&recipe->probe, &recipe->command, module.data, &test);
  if (was_made && neighbour->outcome == OUTCOME_OTHER &&
      is_same_kind(recipe->probe.failure, &test.specimen.failure))
    neighbour->outcome = OUTCOME_SAME;
  neighbour->specimen = test.specimen;
  neighbour->specimen.text = module;
  neighbour->specimen.is_printed = true;
  test.specimen = (struct specimen){0};
  test_free(&test);
}

static void read_labels(const struct site_listing *listing, struct triggers *triggers) {
  struct list labels = {0};
  site_listing_labels(listing, &labels);
  for (size_t i = 0; i < labels.count; i++) {
    char *rest = labels.items[i], *property = strsep(&rest, "\t"), *from = strsep(&rest, "\t");
    ARRAY_PUSH(*triggers, (struct neighbour){.property = xstrdup(property),
                                             .from = xstrdup(from),
                                             .to = xstrdup(rest)});
  }
  list_free(&labels);
}

struct triggers triggers_find(const struct recipe *recipe) {
  struct judge judge = recipe->probe.judge;
  judge.command = &recipe->command;
  struct canvass canvass = {.recipe = recipe,
                            .workspace = {.engine = judge.engine,
                                          .cancel = recipe->probe.cancel,
                                          .configuration = judge_configuration(&judge)},
                            .lock = PTHREAD_MUTEX_INITIALIZER};
  // The probe compiles each neighbour, with whatever program the flags need.
  canvass.workspace.configuration.is.only_edits = true;
  struct request load = {.is.is_printed = true,
                         .module = {recipe->module, strlen(recipe->module), 0}};
  struct site_listing listing = {0};
  char *message = NULL;
  if (workspace_load(&canvass.workspace, &load, &message) == LOAD_DONE &&
      canvass.workspace.facts.instructions <= MAX_INSTRUCTIONS &&
      workspace_list(&canvass.workspace, PASS_neighbours, &listing))
    read_labels(&listing, &canvass.triggers);
  pool_for_each(judge.settings->jobs, canvass.triggers.count, try_neighbour, &canvass);
  workspace_close(&canvass.workspace);
  text_free(&listing.reply);
  free(message);
  return canvass.triggers;
}

static bool changes_same_thing(const struct neighbour *one, const struct neighbour *other) {
  return strcmp(one->property, other->property) == 0 && strcmp(one->from, other->from) == 0;
}

static char *describe_changes(const struct triggers *triggers, const struct neighbour *first) {
  static const struct {
    enum outcome outcome;
    const char *words, *conjunction;
  } clauses[] = {{OUTCOME_COMPILES, "**compiles** with", "or"},
                 {OUTCOME_SAME, "also fails with", "and"},
                 {OUTCOME_OTHER, "fails in another way with", "and"},
                 {OUTCOME_TIMED_OUT, "hangs with", "and"}};
  struct list parts = {0};
  for (size_t i = 0; i < COUNT_OF(clauses); i++) {
    struct list values = {0};
    for (const struct neighbour *at = first; at < triggers->items + triggers->count; at++)
      if (changes_same_thing(first, at) && at->outcome == clauses[i].outcome)
        list_adopt(&values, prose_code(at->to));
    char *joined = prose_join(&values, clauses[i].conjunction);
    if (values.count)
      list_adopt(&parts, xformat("%s %s", clauses[i].words, joined));
    free(joined);
    list_free(&values);
  }
  char *joined = list_join(&parts, "; ");
  list_free(&parts);
  return joined;
}

char *triggers_markdown(const struct triggers *triggers) {
  struct text text = {0};
  struct list done = {0};
  for (const struct neighbour *at = triggers->items;
       triggers->count && at < triggers->items + triggers->count; at++) {
    if (!prose_add_once(&done, xformat("%s\t%s", at->property, at->from)))
      continue;
    char *from = prose_code(at->from), *changes = describe_changes(triggers, at);
    if (*changes)
      text_format(&text, "- %s %s: %s\n", at->property, from, changes);
    free(changes);
    free(from);
  }
  list_free(&done);
  return text_take(&text);
}

json_t *triggers_json(const struct triggers *triggers) {
  json_t *array = json_array();
  for (size_t i = 0; i < triggers->count; i++) {
    const struct neighbour *neighbour = &triggers->items[i];
    if (neighbour->outcome == OUTCOME_UNTRIED)
      continue;
    json_t *json = json_pack("{ss so so ss so}", "property", neighbour->property, "from",
                             json_of_bytes(neighbour->from), "to", json_of_bytes(neighbour->to),
                             "outcome", outcome_name(neighbour->outcome), "module",
                             json_of_bytes(neighbour->specimen.text.data));
    if (neighbour->specimen.has_failure)
      json_object_set_new(json, "signature", json_of_bytes(neighbour->specimen.failure.signature));
    json_array_append_new(array, json);
  }
  return array;
}

void triggers_free(struct triggers *triggers) {
  for (size_t i = 0; i < triggers->count; i++) {
    free(triggers->items[i].property);
    free(triggers->items[i].from);
    free(triggers->items[i].to);
    specimen_free(&triggers->items[i].specimen);
  }
  free(triggers->items);
}
