// Edits of control flow. They may leave phis, dominance and reachability in any state: the repair
// puts a hole wherever a value no longer arrives.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/cfg.h"

// Call before changing a function's edges by hand; the functions below do so themselves.
void control_flow_begin(struct edit *edit, LLVMValueRef function);

void control_flow_jump(struct edit *edit, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
void control_flow_return(struct edit *edit, LLVMBasicBlockRef block);
// Leads every edge into a block of the set on to the first block after it that is not.
void control_flow_bypass(struct edit *edit, LLVMValueRef function, const struct map *blocks);
// Each block goes on to the next, and the last returns.
void control_flow_flatten(struct edit *edit, LLVMValueRef function);
// Lets the repair join this block to the one before it.
void control_flow_allow_merge(struct edit *edit, LLVMBasicBlockRef block);

// Whether it is chained to its predecessor, and no constant is its address.
bool control_flow_can_join(const struct edit *edit, const struct cfg *cfg, LLVMBasicBlockRef block);
