// Decides from the outcomes of the cures whether the compiler or the user's program is at fault.
// A cure is another release, selector, level or GPU under which the module compiles. The witness is
// the trial of a cure on which the decision rests. The decision runs no compiler.
#pragma once

#include "analysis/cure_trials.h"

enum cause { CAUSE_UNKNOWN, CAUSE_PROGRAM, CAUSE_COMPILER };

enum grounds {
  GROUNDS_NONE,
  GROUNDS_CURE,       // The witness compiles the module for the same GPU.
  GROUNDS_VERIFIER,   // The witness is a later release, whose verifier refuses the module.
  GROUNDS_OTHER_GPUS, // Only other GPUs, or the other wave size, compile the module.
  GROUNDS_MESSAGE,    // Nothing cures the module for this GPU, and the message blames the program.
  GROUNDS_GAP, // The compiler accepts the module as valid, and reports that it has no code for it.
  GROUNDS_CRASH, // The compiler accepts the module as valid, and then dies of it.
};

// How much of a module is particular to some GPUs, as target intrinsics and inline assembly are.
enum target_code {
  TARGET_CODE_NONE,
  TARGET_CODE_SOME,
  TARGET_CODE_ONLY, // All other operations merely hold or move the values of the target code.
};

struct blame {
  enum cause cause;
  enum grounds grounds;
  size_t witness; // The index of the trial that the grounds speak of, if they speak of one.
};

enum target_code target_code_in(const char *module, const struct list *operations);
struct blame blame_find(const struct failure *failure, enum target_code target_code,
                        const struct cure_trials *trials);
// Whether trials of other GPUs could change the blame.
bool blame_needs_gpus(const struct blame *blame, const struct failure *failure,
                      enum target_code target_code);
const char *cause_name(enum cause cause);
