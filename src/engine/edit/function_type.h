// Changing a function's type, which in LLVM means building the function and its calls anew.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/calls.h"

// Gives the function its holes as arguments, drops the dropped ones, and sets its result type.
void function_type_rebuild(struct edit *edit, struct change *change);

// The argument goes if nothing uses it when the edit finishes.
void function_type_drop_argument(struct edit *edit, LLVMValueRef argument);
void function_type_drop_unused(struct edit *edit, LLVMValueRef function);
// The function returns `value` at `end`, and a hole at every other `ret`; void if `value` is NULL.
void function_type_set_result(struct edit *edit, LLVMValueRef function, LLVMValueRef end,
                              LLVMValueRef value);

// The same call, or an invoke as a call, with no operand bundles.
void call_rebuild_plain(struct edit *edit, LLVMValueRef call);
