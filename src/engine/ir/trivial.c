#include "engine/ir/trivial.h"

#include "engine/ir/values.h"
#include "support/text.h"

// The target's own intrinsics take offsets and modes, where 0 is the usual value.
static bool computes_a_value(LLVMValueRef call) {
  static const char *const others[] = {"llvm.amdgcn.", "llvm.r600.", "llvm.masked.", "llvm.vp.",
                                       "llvm.experimental."};
  const char *name = callee_name(call);
  return starts_with(name, "llvm.") && !STARTS_WITH_ANY(name, others) &&
         LLVMGetTypeKind(LLVMTypeOf(call)) != LLVMVoidTypeKind;
}

bool operand_makes_trivial(LLVMValueRef instruction, unsigned index, LLVMValueRef value) {
  if (!LLVMIsAConstant(value) ||
      LLVMGetTypeKind(type_scalar(LLVMTypeOf(value))) == LLVMPointerTypeKind)
    return false;
  bool is_zero = LLVMIsNull(value);
  if (LLVMIsACallInst(instruction))
    return computes_a_value(instruction) && operand_is_replaceable(instruction, index) &&
           (is_zero || value == constant_one(LLVMTypeOf(value)));
  if (!LLVMIsABinaryOperator(instruction))
    return false;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMSub:
  case LLVMFSub:
    return is_zero && index == 1; // 0 - x is a negation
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
