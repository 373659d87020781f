// Whose fault a failure is, as far as its message tells.
#pragma once

#include "diagnostics/failure.h"

enum cause { CAUSE_UNKNOWN, CAUSE_PROGRAM, CAUSE_COMPILER };

// A target intrinsic that cannot be selected is the program's fault if other GPUs have it, which
// only a test can tell; it counts as unknown here.
enum cause failure_cause(const struct failure *failure);
// Whether other GPUs may have the operation that fails.
bool failure_may_depend_on_gpu(const struct failure *failure);
const char *cause_name(enum cause cause);
// What the program's author could change, as a sentence; or NULL.
const char *failure_remedy(const struct failure *failure);
