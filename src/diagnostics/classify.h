// Classifies one run of a compiler by its exit status and its diagnostics. The run is a success, a
// failure (a possible compiler bug), or a problem (such as a syntax error or a bad flag).
#pragma once

#include "diagnostics/failure.h"
#include "protocol/problem.h"

// Returns whether the run shows a failure, and fills in `failure` if so. Otherwise either `problem`
// is set, or the module compiled.
bool classify_run(const struct process_result *result, struct failure *failure,
                  struct problem *problem);
// Reads only the failure of a run. Returns false, and leaves `failure` zeroed, if the run has none.
bool failure_read(const struct process_result *result, struct failure *failure);
// Whether this line of LLVM's output rejects a command-line flag rather than the module.
bool line_blames_flag(const char *line);
