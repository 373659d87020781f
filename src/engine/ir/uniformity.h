// Which values differ between the lanes of a wave. It follows data only, and calls a value uniform
// when in doubt: making a uniform value divergent is what can manufacture a failure.
#pragma once

#include "support/map.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

// Zero-initialize. A function is analysed when it is first asked about.
struct uniformity {
  struct map analysed, divergent;
};

// For a function that is about to change.
void uniformity_analyse(struct uniformity *uniformity, LLVMValueRef function);
bool is_divergent(struct uniformity *uniformity, LLVMValueRef value);
void uniformity_mark_divergent(struct uniformity *uniformity, LLVMValueRef value);
void uniformity_free(struct uniformity *uniformity);
