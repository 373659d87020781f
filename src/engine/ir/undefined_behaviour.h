// Undefined behaviour that can be seen without running the code, beside that of invalid_accesses.h.
#pragma once

#include "engine/ir/values.h"

// The instructions that use undef, poison or a vector with such lanes, divide by zero, call unknown
// code or are `unreachable`; allocas that are read and never written; and blocks that cannot reach
// a return.
struct values undefined_behaviour_find(LLVMModuleRef module);
