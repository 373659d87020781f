// One input's reduction within a triage, with its report and its record in the journal.
#pragma once

#include "triage/batch.h"

struct entry_reduction {
  enum bug_status status; // BUG_PENDING: it is left for another run
  char *id;               // of the bug that it turned out to be, if there is a result
  uint64_t instructions;
  struct list operations;   // see operations_kept()
  struct list other_causes; // see struct reduction
  char *message;            // if there is no result
};

// Keeps a record of the journal, if it is that of a reduction or a control.
void entry_reduction_remember(struct batch *batch, uint64_t key, json_t *record);
// Recalls the reduction, or else runs it on `jobs` workers, unless that is 0. Afterwards DIR/ID is
// this input's report, except for a known id or one in `reported`.
struct entry_reduction entry_reduce(struct batch *batch, const struct entry *entry,
                                    const struct list *reported, size_t jobs);
void entry_reduction_free(struct entry_reduction *reduced);

// Whether the entry's bug is known only once it is reduced.
bool entry_is_ambiguous(const struct batch *batch, const struct entry *entry);
const char *bug_status_name(enum bug_status status);
bool bug_status_has_result(enum bug_status status);
