// Which instructions of a function could be the operation that a failure names. Code generation
// renames operations, but the new names keep much of the old: words are compared, not looked up.
#pragma once

#include "engine/edit/edit_context.h"

// At most `limit` instructions, likeliest first, no two of the same shape. Where the diagnostics
// say nothing, the unusual ones count as likely.
struct values suspects_rank(struct edit *edit, LLVMValueRef function, size_t limit);
