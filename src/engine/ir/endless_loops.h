// Finds loops that never end once they have taken their back edge. A result of --keep-abi is meant
// to run on a GPU, so an edit that adds such a loop is rejected.
#pragma once

#include <llvm-c/Core.h>

// Counts the loops of the function in which no exit has a condition that can change from one
// iteration to the next. An edge that a constant condition never takes does not count.
unsigned endless_loops_count(LLVMValueRef function);
