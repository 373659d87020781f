// The second stage of a triage sorts the failing inputs into bugs, and gives each bug a report.
//
// The inputs of one signature are taken in a fixed order, smallest first, and each choice reads
// only the outcomes of earlier reductions. So neither -j, nor shards, nor a killed run can change
// which input stands for a bug.
#pragma once

#include "triage/evidence.h"
#include "triage/reduce_entry.h"

// The work on one input that the grouping asks for. Unit tests put fakes here.
struct entry_worker {
  // See entry_reduce().
  struct entry_reduction (*reduce)(struct batch *batch, const struct entry *entry,
                                   const struct list *reported, size_t jobs);
  // See evidence_find().
  enum evidence (*find_evidence)(struct batch *batch, const struct entry *entry,
                                 const struct list *operations, const struct list *other_causes,
                                 bool may_work);
};

// Fills in the batch's bugs, with related ones side by side. Only this shard's groups are reduced.
void reduce_groups(struct batch *batch, const struct entry_worker *worker);
void bug_free(struct bug *bug);
