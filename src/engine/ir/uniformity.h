// Finds the divergent values: those that differ between the lanes of a wave. The analysis follows
// only data dependences, and calls a value uniform when in doubt. That is the safe side, as an edit
// that makes a uniform value divergent can create a failure that the input did not have.
#pragma once

#include "support/map.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// The results of the analysis. Start with a zeroed struct; a function is analysed when one of its
// values is first asked about.
struct uniformity {
  struct map analysed, divergent;
};

// Analyses the function unless that is done already. Call this before changing a function, so that
// later answers describe the unchanged code.
void uniformity_analyse(struct uniformity *uniformity, LLVMValueRef function);
bool is_divergent(struct uniformity *uniformity, LLVMValueRef value);
void uniformity_mark_divergent(struct uniformity *uniformity, LLVMValueRef value);
void uniformity_free(struct uniformity *uniformity);
