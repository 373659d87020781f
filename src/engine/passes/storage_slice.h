// Cuts a module down for a failure about the total size of its variables, such as exceeding the LDS
// or stack limit. The slice keeps one access to each variable and alloca, and the calls through
// which their sizes add up.
#pragma once

#include "engine/edit/edit_context.h"

// Cuts `root` and all functions that it refers to down to the slice, and removes the other
// functions.
void storage_slice_keep(struct edit *edit, LLVMValueRef root);
