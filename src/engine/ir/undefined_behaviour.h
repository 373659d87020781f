// Finds undefined behaviour, and other code that makes a kernel unfit to run, without running it.
// kernel_contract.h rejects an edit that adds any. Invalid memory accesses are left to
// invalid_accesses.h.
#pragma once

#include "engine/ir/values.h"

// Returns the instructions that use undef, poison or a vector with such lanes, divide by zero, call
// unknown code or are `unreachable`; the allocas that are read and never written; and the blocks
// from which no path leaves the function.
struct values undefined_behaviour_find(LLVMModuleRef module);
