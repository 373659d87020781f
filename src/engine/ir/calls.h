// Finds the calls of a function, and tells whether they could be rebuilt with another type.
#pragma once

#include "engine/ir/values.h"

// Returns the call instructions that have the function as their callee, and with its own type.
struct values direct_calls(LLVMValueRef function);
// Whether the function can be rebuilt with another type. That is impossible for an intrinsic, and
// for a function that is used by a blockaddress, an ifunc, an invoke, or a call whose operand
// bundles this release cannot copy.
bool function_type_can_change(LLVMValueRef function);
