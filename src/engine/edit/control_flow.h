// Edits of control flow. These edits may leave phis, dominance and reachability broken.
// control_flow_repair() mends them later, and puts a hole (see edit_context.h) wherever a
// definition no longer reaches its use.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/cfg.h"

// Marks the function for repair. Call this before changing a function's edges by hand; the edits
// below call it themselves.
void control_flow_begin(struct edit *edit, LLVMValueRef function);

// Replaces the terminator of `from` with an unconditional branch to `to`.
void control_flow_jump(struct edit *edit, LLVMBasicBlockRef from, LLVMBasicBlockRef to);
// Replaces the block's terminator with a `ret`, which returns a hole if it needs a value.
void control_flow_return(struct edit *edit, LLVMBasicBlockRef block);
// Removes the code of `blocks`, and redirects every edge into one of them to the first block after
// it that is not in the set. If the function ends first, the edge joins a forward edge of its
// block, or its block returns; only the exit of a loop stays.
void control_flow_bypass(struct edit *edit, LLVMValueRef function, const struct map *blocks);
// Turns the function into straight-line code: each block branches to the next, and the last block
// returns.
void control_flow_flatten(struct edit *edit, LLVMValueRef function);
// Allows the repair to merge this block into its predecessor.
void control_flow_allow_merge(struct edit *edit, LLVMBasicBlockRef block);

// Whether the block can be merged into its predecessor: the two form a chain (see
// cfg_can_merge_into_predecessor()), and no blockaddress constant refers to the block.
bool control_flow_can_merge(const struct edit *edit, const struct cfg *cfg,
                            LLVMBasicBlockRef block);
