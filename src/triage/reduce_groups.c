#include "triage/reduce_groups.h"

#include "process/thread_pool.h"
#include "triage/evidence.h"
#include "triage/operations.h"
#include "triage/reduce_entry.h"

#include <stdlib.h>
#include <string.h>

// After this many reductions in a row that settle nothing, the rest of a group would do no better.
enum { MAX_MISSES = 5 };

// What a reduction of this run or an earlier one has left of a weak failure.
struct model {
  const char *id;
  struct list operations, other_causes;
  const struct entry *entry; // NULL for a known failure
};

// The inputs with one signature.
struct group {
  struct entry **entries; // most promising first
  size_t count;
  ARRAY(struct bug *) bugs;
  ARRAY(struct model) models;
};

struct grouping {
  struct batch *batch;
  ARRAY(struct group) groups;
  atomic_size_t unfinished; // of this shard's groups
};

static const char *signature_id(const struct group *group) {
  return group->entries[0]->symptom->id;
}

static bool is_ours(const struct batch *batch, const struct group *group) {
  return batch_owns(batch, strtoull(signature_id(group), NULL, 16));
}

// One that says no more than an earlier one would only repeat its tests.
static void add_model(struct group *group, const char *id, const struct list *operations,
                      const struct list *other_causes, const struct entry *entry) {
  FOR_ITEMS(model, group->models)
    if (entry && model->entry && model->entry->frames == entry->frames &&
        lists_equal(&model->operations, operations) &&
        lists_equal(&model->other_causes, other_causes))
      return;
  struct model model = {id, .entry = entry};
  list_add_all(&model.operations, operations);
  list_add_all(&model.other_causes, other_causes);
  ARRAY_PUSH(group->models, model);
}

static void model_free(struct model *model) {
  list_free(&model->operations);
  list_free(&model->other_causes);
}

// Files the entry under the bug with this id, which it is the source of if it is the first.
static struct bug *file_under(const struct batch *batch, struct group *group, struct entry *entry,
                              const char *id) {
  for (size_t i = 0; i < group->bugs.count; i++)
    if (strcmp(group->bugs.items[i]->id, id) == 0)
      return entry->bug = group->bugs.items[i];
  const struct known_failure *known = known_find(&batch->known, id);
  entry->bug = xcalloc(1, sizeof *entry->bug);
  *entry->bug = (struct bug){.id = xstrdup(id),
                             .status = known ? BUG_KNOWN : BUG_PENDING,
                             .is_new = !known,
                             .source = entry};
  const char *former_id = entry->symptom->former_id;
  entry->bug->was_known_by_former_id =
      !known && *former_id && known_has_signature(&batch->known, former_id);
  if (known)
    list_add_all(&entry->bug->operations, &known->operations);
  ARRAY_PUSH(group->bugs, entry->bug);
  return entry->bug;
}

// The bug of those that were left, or NULL if none was.
static struct bug *file_rest(const struct batch *batch, struct group *group) {
  struct bug *bug = NULL;
  for (size_t i = 0; i < group->count; i++)
    if (!group->entries[i]->bug)
      bug = file_under(batch, group, group->entries[i], signature_id(group));
  return bug;
}

// Returns whether any known failure has the group's signature.
static void file_known(const struct batch *batch, struct group *group) {
  bool is_ambiguous = entry_is_ambiguous(batch, group->entries[0]);
  const struct known_failure *same = known_find(&batch->known, signature_id(group));
  // A bare id, as `check` prints it, stands for every bug with that signature.
  if (same && (!is_ambiguous || !same->signature_id))
    file_rest(batch, group);
  for (size_t i = 0; i < batch->known.count; i++) {
    const struct known_failure *known = &batch->known.items[i];
    if (known->signature_id && strcmp(known->signature_id, signature_id(group)) == 0)
      add_model(group, known->id, &known->operations, &(struct list){0}, NULL);
  }
}

// Files the entry under the first bug that it is shown to have.
static enum evidence file_by_evidence(struct batch *batch, struct group *group,
                                      struct entry *entry) {
  enum evidence evidence = EVIDENCE_NONE;
  // The latest first: it was made because the others did not serve.
  for (size_t i = group->models.count; evidence == EVIDENCE_NONE && i--;) {
    const struct model *model = &group->models.items[i];
    if (model->entry ? model->entry->frames == entry->frames : model->operations.count > 0)
      evidence = evidence_find(batch, entry, &model->operations, &model->other_causes,
                               is_ours(batch, group));
    if (evidence == EVIDENCE_SAME_BUG)
      file_under(batch, group, entry, model->id);
  }
  return evidence;
}

static void file_result(const struct batch *batch, struct group *group, struct entry *entry,
                        const struct entry_reduction *reduced) {
  struct bug *bug = file_under(batch, group, entry, reduced->id);
  if (bug->status == BUG_PENDING) {
    bug->status = reduced->status;
    bug->instructions = reduced->instructions;
    list_add_all(&bug->operations, &reduced->operations);
  }
  if (!entry_is_ambiguous(batch, entry))
    file_rest(batch, group);
  else
    add_model(group, bug->id, &reduced->operations, &reduced->other_causes, entry);
}

// Reductions side by side waste no test. Workers share one only when there are too few to go round.
static size_t jobs_for_one(const struct grouping *stage) {
  size_t jobs = stage->batch->options->settings->jobs, unfinished = stage->unfinished;
  return (jobs + unfinished - 1) / unfinished;
}

static void settle(void *context, size_t index) {
  struct grouping *stage = context;
  struct batch *batch = stage->batch;
  struct group *group = &stage->groups.items[index];
  bool may_work = is_ours(batch, group), must_wait = false;
  file_known(batch, group);
  FREED_BY(list_free) struct list reported = {0}, reasons = {0};
  for (size_t i = 0, misses = 0; i < group->count && misses < MAX_MISSES && !must_wait; i++) {
    struct entry *entry = group->entries[i];
    must_wait = !entry->bug && file_by_evidence(batch, group, entry) == EVIDENCE_PENDING;
    if (entry->bug || must_wait)
      continue;
    struct entry_reduction reduced =
        entry_reduce(batch, entry, &reported, may_work ? jobs_for_one(stage) : 0);
    must_wait = reduced.status == BUG_PENDING;
    misses = reduced.status == BUG_REDUCED ? 0 : misses + 1;
    if (reduced.id) {
      file_result(batch, group, entry, &reduced);
      list_add(&reported, reduced.id);
    } else if (reduced.message) {
      list_add(&reasons, reduced.message);
    }
    entry_reduction_free(&reduced);
  }
  struct bug *rest = file_rest(batch, group);
  if (rest && rest->status == BUG_PENDING && !must_wait) {
    rest->status = BUG_NOT_REDUCED;
    rest->message = reasons.count ? xstrdup(reasons.items[0]) : NULL;
  }
  // An input that is still to be told apart is not shown to be new yet.
  if (rest && must_wait && known_has_signature(&batch->known, signature_id(group)))
    rest->is_new = false;
  ARRAY_FREE(group->models, model_free);
  if (must_wait)
    batch->is_partial = true;
  stage->unfinished -= may_work;
}

static int compare_promise(const void *left, const void *right) {
  const struct entry *one = *(struct entry *const *)left, *other = *(struct entry *const *)right;
  int order = strcmp(one->symptom->id, other->symptom->id);
  order = order ? order : COMPARE(one->instructions, other->instructions);
  return order ? order : strcmp(one->path, other->path);
}

// The longest work should not be the last to start.
static int compare_largest_first(const void *left, const void *right) {
  const struct group *one = left, *other = right;
  return COMPARE(other->entries[0]->instructions, one->entries[0]->instructions);
}

static int compare_bugs(const void *left, const void *right) {
  const struct bug *one = *(struct bug *const *)left, *other = *(struct bug *const *)right;
  int order = strcmp(one->source->symptom->family, other->source->symptom->family);
  order =
      order ? order : strcmp(one->source->symptom->signature, other->source->symptom->signature);
  return order ? order : strcmp(one->id, other->id);
}

static void form_groups(struct grouping *stage, struct entry **failing, size_t count) {
  qsort(failing, count, sizeof *failing, compare_promise);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && strcmp(failing[end]->symptom->id, failing[first]->symptom->id) == 0)
      end++;
    struct group group = {.entries = failing + first, .count = end - first};
    stage->unfinished += is_ours(stage->batch, &group);
    ARRAY_PUSH(stage->groups, group);
  }
  qsort(stage->groups.items, stage->groups.count, sizeof(struct group), compare_largest_first);
}

void reduce_groups(struct batch *batch) {
  FREED_ITEMS ARRAY(struct entry *) failing = {0};
  for (size_t i = 0; i < batch->corpus.count; i++)
    if (batch->corpus.items[i].status == ENTRY_FAILS)
      ARRAY_PUSH(failing, &batch->corpus.items[i]);
  if (!failing.count)
    return;
  struct grouping stage = {.batch = batch};
  form_groups(&stage, failing.items, failing.count);
  pool_for_each(batch->options->settings->jobs, stage.groups.count, settle, &stage);
  for (size_t i = 0; i < stage.groups.count; i++) {
    for (size_t j = 0; j < stage.groups.items[i].bugs.count; j++)
      ARRAY_PUSH(batch->bugs, stage.groups.items[i].bugs.items[j]);
    free(stage.groups.items[i].bugs.items);
  }
  qsort(batch->bugs.items, batch->bugs.count, sizeof(struct bug *), compare_bugs);
  for (size_t i = 0; i < batch->corpus.count; i++)
    if (batch->corpus.items[i].bug)
      ARRAY_PUSH(batch->corpus.items[i].bug->entries, &batch->corpus.items[i]);
  free(stage.groups.items);
}

void bug_free(struct bug *bug) {
  free(bug->id);
  free(bug->entries.items);
  list_free(&bug->operations);
  free(bug->message);
  free(bug);
}
