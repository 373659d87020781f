// Recognizes constant operands that make an instruction trivial. `x & 0` may fail in the same way
// as `x & y`. But once the bug is fixed, `x & 0` is folded away, and a regression test made from it
// checks nothing.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether the instruction would be trivial with `value` as its operand number `index`.
bool operand_makes_trivial(LLVMValueRef instruction, unsigned index, LLVMValueRef value);
