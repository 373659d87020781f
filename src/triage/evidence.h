// Whether an input with a weak signature has a bug that another input was reduced to. That it holds
// the bug's operations proves nothing: they may be dead, or compile well there.
#pragma once

#include "triage/batch.h"

enum evidence {
  EVIDENCE_PENDING,  // it is left for another run
  EVIDENCE_SAME_BUG, // without those operations, the input is cured
  EVIDENCE_NONE,
};

// Recalls the answer, or else tests for it if `may_work`.
enum evidence evidence_find(struct batch *batch, const struct entry *entry,
                            const struct list *operations, const struct list *other_causes,
                            bool may_work);
