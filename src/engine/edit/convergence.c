#include "engine/edit/convergence.h"

#include "engine/edit/function_type.h"

static bool makes_token(LLVMValueRef instruction) {
  return starts_with(callee_name(instruction), "llvm.experimental.convergence.");
}

static LLVMValueRef token_of(LLVMValueRef call) {
  for (unsigned i = 0; LLVMIsACallInst(call) && i < operand_count(call); i++)
    if (makes_token(LLVMGetOperand(call, i)))
      return LLVMGetOperand(call, i);
  return NULL;
}

bool convergence_involves(LLVMValueRef instruction) {
  return makes_token(instruction) || token_of(instruction);
}

void convergence_remove(struct edit *edit, LLVMValueRef function) {
  FOR_BODY(call, function)
    if (token_of(call) && !makes_token(call))
      call_rebuild_plain(edit, call);
  FOR_BODY(call, function)
    if (makes_token(call))
      instruction_erase(call);
}

void convergence_repair(struct edit *edit, LLVMValueRef function, const struct cfg *cfg) {
  FOR_BODY(call, function) {
    LLVMValueRef token = token_of(call);
    const struct cfg_node *node = cfg_node(cfg, LLVMGetInstructionParent(call));
    if (!token || !node)
      continue;
    if (!cfg_dominates(cfg, LLVMGetInstructionParent(token), node->block)) {
      convergence_remove(edit, function);
      return;
    }
    if (makes_token(call) && node->predecessors.count < 2) {
      LLVMReplaceAllUsesWith(call, token);
      instruction_erase(call);
    }
  }
}
