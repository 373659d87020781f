// llc reads and verifies MIR before any pass, and complains of it as it does of a pass's work.
#pragma once

#include "diagnostics/failure.h"
#include "protocol/problem.h"
#include "support/process_result.h"

// Whether the run has refused its MIR. `failure` is what was read from it, or zeros.
bool mir_refusal_read(const struct process_result *result, const struct failure *failure,
                      struct problem *problem);
