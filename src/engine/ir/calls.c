#include "engine/ir/calls.h"

#include "engine/compat.h"
#include "support/text.h"

// Whether the use is the callee of a call, which is its last operand, and the call has the
// function's own type.
static bool calls_directly(LLVMValueRef user, LLVMUseRef use, LLVMValueRef function) {
  return LLVMIsACallInst(user) && LLVMGetOperandUse(user, operand_count(user) - 1) == use &&
         LLVMGetCalledFunctionType(user) == LLVMGlobalGetValueType(function);
}

struct values direct_calls(LLVMValueRef function) {
  struct values calls = {0};
  FOR_USES(use, function)
    if (calls_directly(LLVMGetUser(use), use, function))
      ARRAY_PUSH(calls, LLVMGetUser(use));
  return calls;
}

bool function_type_can_change(LLVMValueRef function) {
  // Testing the name also covers intrinsics that this release does not know.
  if (starts_with(value_name(function), "llvm."))
    return false;
  FOR_USES(use, function) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsABlockAddress(user) || LLVMIsAGlobalIFunc(user) ||
        (LLVMIsAInvokeInst(user) && LLVMGetCalledValue(user) == function) ||
        (calls_directly(user, use, function) && has_bundles(user) && !compat_copies_bundles()))
      return false;
  }
  return true;
}
