// Edits of convergence control, the tokens that tie convergent calls to a function's entry or to a
// loop. A function must control all its convergent calls or none, so its tokens can only be removed
// together.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/cfg.h"

// Whether the instruction defines or uses a convergence token.
bool convergence_involves(LLVMValueRef instruction);
// Removes all convergence tokens from the function.
void convergence_remove(struct edit *edit, LLVMValueRef function);
// Repairs the tokens after the function's edges have changed. A loop that is gone loses its token.
// If any token no longer dominates its users, all tokens are removed.
void convergence_repair(struct edit *edit, LLVMValueRef function, const struct cfg *cfg);
