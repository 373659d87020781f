// Narrows a late failure, which is one after instruction selection, down to one machine pass. The
// judge is another release that compiles the module, and that is given the failing release's MIR.
#pragma once

#include "analysis/machine_reproducer.h"

// Where the failure shows.
enum late_finding {
  LATE_NOTHING,
  LATE_PASS_REPRODUCES, // `pass` fails on the MIR of `before_pass`, under `flag`.
  LATE_INVALID_BEFORE,  // The machine verifier stops before `pass`, with `verifier_signature`.
  // In the remaining findings, `pass` only analyses the code, and fails on what it is given.
  LATE_SPOILED_BY_PASS,      // The analysis fails from `guilty_pass` on.
  LATE_SPOILED_BY_SELECTION, // The analysis fails right after instruction selection.
  LATE_SPOILED_SOMEWHERE,    // The search for the guilty pass had no answer.
};

// What shows which pass is at fault. The pass that fails may only have been handed bad code.
enum guilt {
  GUILT_UNKNOWN,
  // The judge compiles the MIR from before `guilty_pass`, but not the MIR that this pass leaves.
  GUILT_BY_JUDGE,
  GUILT_IN_RANGE,       // The judge compiles `before_pass`, which runs several passes.
  GUILT_BY_SKIPPING,    // The MIR compiles to the end if `guilty_pass` is left out.
  GUILT_BY_VALID_INPUT, // `guilty_pass` fails on MIR that the verifier accepts.
  GUILT_BY_ANALYSIS,    // An analysis accepts the MIR before `guilty_pass`, and not after it.
  // In the remaining cases no machine pass is found guilty.
  GUILT_BEFORE_MACHINE_PASSES, // The judge already fails on the MIR that selection leaves.
  GUILT_NOT_JUDGED,            // The judge cannot run the MIR to the end.
};

// A string is NULL unless the finding or the guilt speaks of it.
struct late_failure {
  enum late_finding finding;
  enum guilt guilt;
  char *pass, *flag, *verifier_signature, *guilty_pass;
  const struct toolchain *judge;
  struct reproducer before_pass; // The MIR as it reaches the failing pass, or an earlier one.
  struct reproducer reduced;     // Reduced MIR from before the guilty pass, for a test.
};

// `judge` is the nearest release that compiles the module, or NULL.
struct late_failure late_failure_find(const struct shortest_command *shortest,
                                      struct toolchain *judge);
void late_failure_free(struct late_failure *late);
