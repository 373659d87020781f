// Who calls a function, and whether those calls could be built anew.
#pragma once

#include "engine/ir/values.h"

// The calls that call the function directly.
struct values direct_calls(LLVMValueRef function);
bool function_type_can_change(LLVMValueRef function);
