// Finds the node or instruction on which a compile fails, and the pass that has made it.
#pragma once

#include "analysis/cure_trials.h"

enum maker {
  MAKER_UNKNOWN,
  MAKER_MACHINE_PASS, // The instruction is in the code from `pass` on.
  MAKER_FAILING_PASS, // The failing pass, `pass`, was not given the instruction.
  MAKER_IR_CALL,      // The call of the intrinsic is in the IR from `pass` on.
  MAKER_IR_PASS, // Selection alone compiles the IR before `pass`, and fails on the IR after it.
  MAKER_PERHAPS_IR_PASS, // The same, but selection fails in another way on the IR before `pass`.
  MAKER_MODULE,          // The call of the intrinsic is in the module.
  MAKER_NO_IR_PASS,      // Selection alone fails on the module, with no pass before it.
};

// A string is NULL if it is not known.
struct provenance {
  // The instruction as its release prints it. Indented lines with its operands may follow.
  char *instruction;
  enum maker maker;
  char *pass;
  enum outcome without_combiner; // The outcome of selection without the DAG combiner.
  // Only a build with assertions dumps the DAG. `stage` is the first dump that has the node, and
  // `last_stage` is the last dump before the failure.
  char *stage, *last_stage;
};

// Adds a trial without the DAG combiner to `trials`, if selection succeeds without it.
struct provenance provenance_find(const struct cure_subject *subject, struct cure_trials *trials);
// Returns the name of the pass after which the instruction first exists, or NULL.
const char *provenance_made_by(const struct provenance *provenance);
void provenance_free(struct provenance *provenance);
