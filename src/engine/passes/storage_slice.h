// The slice for a failure about the size of variables: each of them with one access, and the calls
// that add their sizes up.
#pragma once

#include "engine/edit/edit_context.h"

// Cuts down the function and all that it calls, and removes the others.
void storage_slice_keep(struct edit *edit, LLVMValueRef root);
