// Decides whether an input with a weak signature has the bug that another input was reduced to. It
// is not enough that the input contains the bug's operations, as they may be dead or may compile
// well there. So the operations are removed, to see whether that cures the input.
#pragma once

#include "triage/batch.h"

enum evidence {
  EVIDENCE_PENDING,  // The test is left for another run.
  EVIDENCE_SAME_BUG, // Removing the bug's operations cures the input.
  EVIDENCE_NONE,     // Nothing shows that the input has this bug.
};

// Returns the answer that the journal has recorded. If there is none and `may_work` is set, runs
// the test and records its answer.
enum evidence evidence_find(struct batch *batch, const struct entry *entry,
                            const struct list *operations, const struct list *other_causes,
                            bool may_work);
