// Changes a function's type. LLVM cannot do that in place, so the function and its calls are
// rebuilt.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/calls.h"

// Rebuilds the function of `change` and its calls: adds an argument for each hole in use, removes
// the dropped arguments, and sets the new return type.
void function_type_rebuild(struct edit *edit, struct change *change);

// Marks the argument for removal. The argument is removed only if nothing uses it when the edit
// finishes.
void function_type_drop_argument(struct edit *edit, LLVMValueRef argument);
// Marks all arguments of the function as function_type_drop_argument() does.
void function_type_drop_unused(struct edit *edit, LLVMValueRef function);
// Makes the function return `value` at the terminator `end`, and a hole at every other `ret`. If
// `value` is NULL, the function returns void.
void function_type_set_result(struct edit *edit, LLVMValueRef function, LLVMValueRef end,
                              LLVMValueRef value);

// Replaces a call or an invoke with an equivalent call that has no operand bundles. After replacing
// an invoke, the caller must give the block a terminator.
void call_strip_bundles(struct edit *edit, LLVMValueRef call);
