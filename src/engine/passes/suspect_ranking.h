// Ranks the instructions of a function by how likely each is to be the operation that a failure
// names. Code generation renames operations, but the new names keep much of the old ones, so the
// ranking looks for shared words instead of exact names.
#pragma once

#include "engine/edit/edit_context.h"

// Returns at most `limit` instructions, likeliest first. No two of them agree in opcode, types and
// uniformity of operands. If the diagnostics give no clue, unusual instructions count as likely.
struct values suspects_rank(struct edit *edit, LLVMValueRef function, size_t limit);
