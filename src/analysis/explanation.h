// Explains a failure by experiments: what cures it, whose fault it is, and what has made the
// instruction that fails.
#pragma once

#include "analysis/cause.h"
#include "analysis/provenance.h"
#include "analysis/variants.h"

enum explanation_depth {
  EXPLAIN_CAUSE, // Only those experiments are run that can change the cause.
  EXPLAIN_ALL,
};

struct explanation {
  enum explanation_depth depth;
  struct cure_trials trials;
  struct blame blame;
  const char *gpu; // The GPU that the module fails for, or "". The baseline owns it.
  // The bytes that the input needs, and its limit. Both are 0 unless the message has them.
  unsigned long needed_bytes, limit_bytes;
  // The remaining members are empty under EXPLAIN_CAUSE.
  bool comes_and_goes; // The real tool has compiled the module under the failing command itself.
  struct provenance provenance;
  struct variants variants;
};

// Explains the failure of the module. `input` is the failure of the input from which the module was
// reduced, with the input's failing function as its module if that is known.
struct explanation explanation_find(const struct shortest_command *failing,
                                    const struct testcase *input, enum explanation_depth depth);
void explanation_free(struct explanation *explanation);
