// What one run of a compiler came to, read from its exit and its diagnostics.
#pragma once

#include "diagnostics/failure.h"
#include "protocol/problem.h"

// Returns whether it shows a failure. If not, either it has a problem, or the module compiled.
bool classify_run(const struct process_result *result, struct failure *failure,
                  struct problem *problem);
// The failure alone. Returns false, and leaves `failure` zeroed, if the run shows none.
bool failure_read(const struct process_result *result, struct failure *failure);
// Whether this line of LLVM's refuses a flag, and not the module.
bool line_blames_flag(const char *line);
