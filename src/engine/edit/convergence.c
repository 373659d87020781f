#include "engine/edit/convergence.h"

#include "engine/edit/function_type.h"

static bool defines_token(LLVMValueRef instruction) {
  return starts_with(callee_name(instruction), "llvm.experimental.convergence.");
}

static LLVMValueRef token_used_by(LLVMValueRef call) {
  for (unsigned i = 0; LLVMIsACallInst(call) && i < operand_count(call); i++)
    if (defines_token(LLVMGetOperand(call, i)))
      return LLVMGetOperand(call, i);
  return NULL;
}

bool convergence_involves(LLVMValueRef instruction) {
  return defines_token(instruction) || token_used_by(instruction);
}

void convergence_remove(struct edit *edit, LLVMValueRef function) {
  // A call names its token in an operand bundle, so the bundles must go before the tokens can.
  FOR_BODY(call, function)
    if (token_used_by(call) && !defines_token(call))
      call_strip_bundles(edit, call);
  FOR_BODY(call, function)
    if (defines_token(call))
      instruction_erase(call);
}

void convergence_repair(struct edit *edit, LLVMValueRef function, const struct cfg *cfg) {
  FOR_BODY(call, function) {
    LLVMValueRef token = token_used_by(call);
    const struct cfg_node *node = cfg_node(cfg, LLVMGetInstructionParent(call));
    if (!token || !node)
      continue;
    if (!cfg_dominates(cfg, LLVMGetInstructionParent(token), node->block)) {
      convergence_remove(edit, function);
      return;
    }
    // Only a loop's token is defined from another token. If its block has fewer than two
    // predecessors, the loop is gone, and the users take the outer token.
    if (defines_token(call) && node->predecessors.count < 2) {
      LLVMReplaceAllUsesWith(call, token);
      instruction_erase(call);
    }
  }
}
