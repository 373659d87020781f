// Convergence control: tokens that tie convergent calls to a function's entry or to a loop. A
// function controls all its convergent calls or none, so the tokens can only go together.
#pragma once

#include "engine/edit/edit_context.h"
#include "engine/ir/cfg.h"

// Whether it makes or uses such a token.
bool convergence_involves(LLVMValueRef instruction);
void convergence_remove(struct edit *edit, LLVMValueRef function);
// After edges changed: a loop that is gone loses its token, and if one no longer reaches its users,
// all go.
void convergence_repair(struct edit *edit, LLVMValueRef function, const struct cfg *cfg);
