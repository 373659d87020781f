// Reduces one input of a triage, writes its report, and records the outcome in the journal.
#pragma once

#include "triage/batch.h"

struct entry_reduction {
  enum bug_status status; // BUG_PENDING means that the reduction is left for another run.
  char *id;               // The id of the bug that the result shows, or NULL without a result.
  uint64_t instructions;
  struct list operations;   // See operations_kept().
  struct list other_causes; // See reduce/same_cause.h.
  // The cause and the place in the source, if this reduction has written a report that has them.
  char *cause, *file;
  unsigned long line;
  char *message; // The reason why there is no result, or NULL.
};

// Adds a record of the journal to `batch->reductions`, if it records a reduction or a control.
void entry_reduction_remember(struct batch *batch, uint64_t key, json_t *record);
// Returns the reduction that the journal has recorded, or else runs it on `jobs` workers. If `jobs`
// is 0, nothing is run. After a reduction with a result, DIR/ID holds this input's report, unless
// the id is listed by --known or in `reported`.
struct entry_reduction entry_reduce(struct batch *batch, const struct entry *entry,
                                    const struct list *reported, size_t jobs);
void entry_reduction_free(struct entry_reduction *reduced);

// Whether the entry's signature can stand for several bugs, so that only a reduction tells which
// bug the entry has.
bool entry_is_ambiguous(const struct batch *batch, const struct entry *entry);
const char *bug_status_name(enum bug_status status);
bool bug_status_has_result(enum bug_status status);
