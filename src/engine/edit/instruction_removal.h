// Removes instructions. If a removed instruction's result is still used, a hole (see
// edit_context.h) takes its place.
#pragma once

#include "engine/edit/edit_context.h"

// Says what happens to the values that only the removed instructions used.
enum inputs {
  // The values stay, unused.
  INPUTS_LEFT,
  // The values are returned or stored, so that the compiler does not drop what the failure needs.
  INPUTS_KEPT_ALIVE,
  // The values are removed too; see remove_dead_values().
  INPUTS_SWEPT,
};

void remove_instructions(struct edit *edit, const struct values *instructions, enum inputs inputs);
// Replaces the instruction's uses with `replacement`, removes the instruction, and sweeps its
// operands.
void removal_replace(struct edit *edit, LLVMValueRef instruction, LLVMValueRef replacement);
// Removes each of the values that is unused and has no side effects, and then its operands in the
// same way. Unused arguments and declarations are removed when the edit finishes.
void remove_dead_values(struct edit *edit, const struct values *values);
// Keeps the instruction from being dead code. The function returns the instruction's result if it
// returns nothing computed yet, and otherwise stores the result through a pointer argument.
void removal_keep_alive(struct edit *edit, LLVMValueRef instruction);
// Whether the function may be given any other return type.
bool may_change_return_type(struct edit *edit, LLVMValueRef function);
// Whether the instruction calls llvm.lifetime.start or llvm.lifetime.end. Such a call is invalid
// with a hole as its operand.
bool is_lifetime_marker(LLVMValueRef instruction);
