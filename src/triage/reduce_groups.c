// The failing inputs are sorted into groups by their symptom's `bug_id`, and each group is worked
// on by one thread. Most groups are one bug, and need one reduction. A group with a weak signature
// may hold several bugs, so each of its inputs is either shown to have a bug that was found
// earlier, or is reduced in its turn.
//
// A symptom is the failure as an input shows it before any reduction. A bug is what gets a report.
#include "triage/reduce_groups.h"

#include "process/thread_pool.h"
#include "triage/places.h"

#include <stdlib.h>
#include <string.h>

// A group is given up after this many reductions in a row have failed or met the time limit, as its
// other inputs would do no better.
enum { MAX_MISSES = 5 };

// A pattern describes a bug with a weak signature by the operations that a reduction has left. The
// group's other inputs are tested against it.
struct pattern {
  const char *id;
  // `other_causes` are further operations that gave the reduced input the same failure.
  struct list operations, other_causes;
  const struct entry *entry; // The input that was reduced, or NULL for a bug of --known.
};

// The inputs whose symptoms have the same `bug_id`.
struct group {
  struct entry **entries; // The input with the fewest instructions comes first.
  size_t count;
  ARRAY(struct bug *) bugs;
  ARRAY(struct pattern) patterns;
};

struct grouping {
  struct batch *batch;
  const struct entry_worker *worker;
  ARRAY(struct group) groups;
  atomic_size_t unfinished; // The number of this shard's groups that are not done yet.
};

// Returns the id under which the group's inputs are filed, unless a reduction tells them apart.
static const char *group_id(const struct group *group) {
  return group->entries[0]->symptom->bug_id;
}

static bool is_in_this_shard(const struct batch *batch, const struct group *group) {
  return batch_is_in_shard(batch, strtoull(group_id(group), NULL, 16));
}

// Adds a pattern to the group, unless an equal one is there, whose tests it would only repeat.
static void add_pattern(struct group *group, const char *id, const struct list *operations,
                        const struct list *other_causes, const struct entry *entry) {
  FOR_ITEMS(pattern, group->patterns)
    if (entry && pattern->entry && pattern->entry->frames == entry->frames &&
        lists_equal(&pattern->operations, operations) &&
        lists_equal(&pattern->other_causes, other_causes))
      return;
  struct pattern pattern = {id, .entry = entry};
  list_add_all(&pattern.operations, operations);
  list_add_all(&pattern.other_causes, other_causes);
  ARRAY_PUSH(group->patterns, pattern);
}

static void pattern_free(struct pattern *pattern) {
  list_free(&pattern->operations);
  list_free(&pattern->other_causes);
}

// Files the entry under the bug with this id. If the group has no such bug yet, the bug is created
// with the entry as its source.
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
  if (known)
    list_add_all(&entry->bug->operations, &known->operations);
  ARRAY_PUSH(group->bugs, entry->bug);
  return entry->bug;
}

// Files every entry that has no bug yet under the group's own id. Returns that bug, or NULL if
// every entry had a bug already.
static struct bug *file_remaining(const struct batch *batch, struct group *group) {
  struct bug *bug = NULL;
  for (size_t i = 0; i < group->count; i++)
    if (!group->entries[i]->bug)
      bug = file_under(batch, group, group->entries[i], group_id(group));
  return bug;
}

// Files the whole group as known if --known lists its id, or all the places of one of its inputs,
// which are the files and functions in which that input fails. Each known bug with the group's
// signature also becomes a pattern to test the inputs against.
static void file_known(const struct batch *batch, struct group *group) {
  bool has_known_places = false;
  for (size_t i = 0; i < group->count; i++)
    has_known_places |= places_are_known(&batch->known, group->entries[i]);
  if (has_known_places) {
    struct bug *bug = file_remaining(batch, group);
    bug->status = BUG_KNOWN;
    bug->is_new = false;
  }
  bool is_ambiguous = entry_is_ambiguous(batch, group->entries[0]);
  const struct known_failure *same = known_find(&batch->known, group_id(group));
  // A bare id, as `check` prints it, stands for every bug with that signature.
  if (same && (!is_ambiguous || !same->signature_id))
    file_remaining(batch, group);
  for (size_t i = 0; i < batch->known.count; i++) {
    const struct known_failure *known = &batch->known.items[i];
    if (known->signature_id && strcmp(known->signature_id, group_id(group)) == 0)
      add_pattern(group, known->id, &known->operations, &(struct list){0}, NULL);
  }
}

// Files the entry under the first bug that it is shown to have.
static enum evidence file_by_evidence(const struct grouping *stage, struct group *group,
                                      struct entry *entry) {
  struct batch *batch = stage->batch;
  enum evidence evidence = EVIDENCE_NONE;
  // The latest pattern is tried first, because it comes from an input that matched no earlier one.
  for (size_t i = group->patterns.count; evidence == EVIDENCE_NONE && i--;) {
    const struct pattern *pattern = &group->patterns.items[i];
    // A reduced input's pattern applies only to inputs that crash at the same place in the
    // compiler, of which `frames` is a hash. A bug of --known has no such hash, and applies if it
    // lists operations.
    if (pattern->entry ? pattern->entry->frames == entry->frames : pattern->operations.count > 0)
      evidence =
          stage->worker->find_evidence(batch, entry, &pattern->operations, &pattern->other_causes,
                                       is_in_this_shard(batch, group));
    if (evidence == EVIDENCE_SAME_BUG)
      file_under(batch, group, entry, pattern->id);
  }
  return evidence;
}

// Files a reduced entry under its bug. The rest of the group follows, unless the signature can
// stand for several bugs; in that case the result becomes a pattern for the rest.
static void file_result(const struct batch *batch, struct group *group, struct entry *entry,
                        const struct entry_reduction *reduced) {
  struct bug *bug = file_under(batch, group, entry, reduced->id);
  if (bug->status == BUG_PENDING) {
    bug->status = reduced->status;
    bug->instructions = reduced->instructions;
    replace_string(&bug->cause, reduced->cause ? xstrdup(reduced->cause) : NULL);
    replace_string(&bug->file, reduced->file ? xstrdup(reduced->file) : NULL);
    bug->line = reduced->line;
    list_add_all(&bug->operations, &reduced->operations);
  }
  if (!entry_is_ambiguous(batch, entry))
    file_remaining(batch, group);
  else
    add_pattern(group, bug->id, &reduced->operations, &reduced->other_causes, entry);
}

// Returns the number of workers for one reduction. Separate reductions waste no speculative tests,
// so a reduction gets several workers only when there are fewer groups than workers.
static size_t jobs_per_reduction(const struct grouping *stage) {
  size_t jobs = stage->batch->options->settings->jobs, unfinished = stage->unfinished;
  return (jobs + unfinished - 1) / unfinished;
}

// Files every entry of one group under a bug, and reduces as many entries as that takes.
static void reduce_group(void *context, size_t index) {
  struct grouping *stage = context;
  struct batch *batch = stage->batch;
  struct group *group = &stage->groups.items[index];
  // Another shard's group is only read from the journal. At the first answer that the journal
  // lacks, the group must wait for a later run, as each choice depends on the earlier ones.
  bool may_work = is_in_this_shard(batch, group), must_wait = false;
  file_known(batch, group);
  FREED_BY(list_free) struct list reported = {0}, reasons = {0};
  for (size_t i = 0, misses = 0; i < group->count && misses < MAX_MISSES && !must_wait; i++) {
    struct entry *entry = group->entries[i];
    must_wait = !entry->bug && file_by_evidence(stage, group, entry) == EVIDENCE_PENDING;
    if (entry->bug || must_wait)
      continue;
    struct entry_reduction reduced =
        stage->worker->reduce(batch, entry, &reported, may_work ? jobs_per_reduction(stage) : 0);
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
  // The inputs that are left over share one bug under the group's own id.
  struct bug *rest = file_remaining(batch, group);
  if (rest && rest->status == BUG_PENDING && !must_wait) {
    rest->status = BUG_NOT_REDUCED;
    rest->message = reasons.count ? xstrdup(reasons.items[0]) : NULL;
  }
  // The remaining inputs have a known signature, and no test has yet shown whether they have that
  // known bug. They must not be reported as new until one has.
  if (rest && must_wait && known_has_signature(&batch->known, group_id(group)))
    rest->is_new = false;
  ARRAY_FREE(group->patterns, pattern_free);
  if (must_wait)
    batch->is_partial = true;
  stage->unfinished -= may_work;
}

static int compare_by_id_and_size(const void *left, const void *right) {
  const struct entry *one = *(struct entry *const *)left, *other = *(struct entry *const *)right;
  int order = strcmp(one->symptom->bug_id, other->symptom->bug_id);
  order = order ? order : COMPARE(one->instructions, other->instructions);
  return order ? order : strcmp(one->path, other->path);
}

// Orders the groups so that the longest reductions start first.
static int compare_largest_first(const void *left, const void *right) {
  const struct group *one = left, *other = right;
  return COMPARE(other->entries[0]->instructions, one->entries[0]->instructions);
}

// Orders the bugs by family first, so that those which differ only in type, operation or place are
// neighbours in the summaries.
static int compare_bugs(const void *left, const void *right) {
  const struct bug *one = *(struct bug *const *)left, *other = *(struct bug *const *)right;
  int order = strcmp(one->source->symptom->family, other->source->symptom->family);
  order =
      order ? order : strcmp(one->source->symptom->signature, other->source->symptom->signature);
  return order ? order : strcmp(one->id, other->id);
}

// Sorts the failing inputs, and makes a group of each run with one `bug_id`. The groups point into
// `failing`.
static void form_groups(struct grouping *stage, struct entry **failing, size_t count) {
  qsort(failing, count, sizeof *failing, compare_by_id_and_size);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count &&
           strcmp(failing[end]->symptom->bug_id, failing[first]->symptom->bug_id) == 0)
      end++;
    struct group group = {.entries = failing + first, .count = end - first};
    stage->unfinished += is_in_this_shard(stage->batch, &group);
    ARRAY_PUSH(stage->groups, group);
  }
  qsort(stage->groups.items, stage->groups.count, sizeof(struct group), compare_largest_first);
}

void reduce_groups(struct batch *batch, const struct entry_worker *worker) {
  FREED_ITEMS ARRAY(struct entry *) failing = {0};
  for (size_t i = 0; i < batch->corpus.count; i++)
    if (batch->corpus.items[i].status == ENTRY_FAILS)
      ARRAY_PUSH(failing, &batch->corpus.items[i]);
  if (!failing.count)
    return;
  struct grouping stage = {batch, .worker = worker};
  form_groups(&stage, failing.items, failing.count);
  pool_for_each(batch->options->settings->jobs, stage.groups.count, reduce_group, &stage);
  // Each group has kept its bugs to itself, so that the threads needed no lock. The batch now takes
  // them over, and each bug gets its inputs in the order of their paths.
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
  free(bug->cause);
  free(bug->file);
  free(bug);
}
