// Makes a function valid again after an edit has changed its edges. The repair updates phis, puts
// holes where a definition no longer dominates its use, deletes unreachable blocks, and merges the
// chains of blocks that the edit has created.
#pragma once

#include "engine/edit/edit_context.h"

// Does nothing unless control_flow_begin() has marked the function.
void control_flow_repair(struct edit *edit, LLVMValueRef function);
