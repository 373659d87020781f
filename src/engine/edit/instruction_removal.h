// Removing instructions. A result that is still used becomes a hole.
#pragma once

#include "engine/edit/edit_context.h"

// What becomes of the values that only the removed instructions used.
enum inputs {
  INPUTS_LEFT,
  INPUTS_KEPT_ALIVE, // returned or stored, lest the compiler drop what the failure needs
  INPUTS_SWEPT,      // removed in their turn, down to arguments and declarations
};

void removal_remove(struct edit *edit, const struct values *instructions, enum inputs inputs);
// Like removal_remove() for one instruction, with `replacement` in the place of a hole.
void removal_replace(struct edit *edit, LLVMValueRef instruction, LLVMValueRef replacement);
// Removes those of the values that nothing uses, and so on through their operands.
void removal_sweep(struct edit *edit, const struct values *values);
// Returns the instruction's result if the function has no better one, and else stores it.
void removal_keep_alive(struct edit *edit, LLVMValueRef instruction);
// Whether the function's result may be given another type.
bool may_return_anything(struct edit *edit, LLVMValueRef function);
// A marker, such as llvm.lifetime.start, that is invalid with a hole as operand.
bool is_lifetime_marker(LLVMValueRef instruction);
