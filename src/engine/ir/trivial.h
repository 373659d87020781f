// `x & 0` may fail as `x & y` does. But once the bug is fixed it is folded away, and a test of it
// checks nothing.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether the instruction would be trivial with this value as that operand.
bool operand_makes_trivial(LLVMValueRef instruction, unsigned index, LLVMValueRef value);
