#include "engine/ir/trivial.h"

#include "engine/ir/values.h"
#include "support/text.h"

// Whether the call is of a generic intrinsic that computes a value from its operands. The target's
// own intrinsics and the others listed here take offsets and modes, for which 0 is a usual value.
static bool computes_a_value(LLVMValueRef call) {
  static const char *const excluded_prefixes[] = {"llvm.amdgcn.", "llvm.r600.", "llvm.masked.",
                                                  "llvm.vp.", "llvm.experimental."};
  const char *name = callee_name(call);
  return starts_with(name, "llvm.") && !STARTS_WITH_ANY(name, excluded_prefixes) &&
         LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
}

bool operand_makes_trivial(LLVMValueRef instruction, unsigned index, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) ||
      LLVMGetTypeKind(type_scalar(LLVMTypeOf(value))) == LLVMPointerTypeKind)
    return false;
  bool is_zero = LLVMIsNull(value);
  // An intrinsic may fold with an operand of 0 or 1. An operand that has to be constant, such as an
  // immarg, does not count.
  if (LLVMIsACallInst(instruction))
    return computes_a_value(instruction) && operand_is_replaceable(instruction, index) &&
           (is_zero || value == constant_one(LLVMTypeOf(value)));
  if (!LLVMIsABinaryOperator(instruction))
    return false;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMSub:
  case LLVMFSub:
    return is_zero && index == 1; // 0 - x is a negation, which is not trivial.
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMFDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMFRem:
    return is_zero || (index == 1 && value == constant_one(LLVMTypeOf(value)));
  case LLVMMul:
  case LLVMFMul:
    return is_zero || value == constant_one(LLVMTypeOf(value));
  default:
    return is_zero;
  }
}
