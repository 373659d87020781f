// Tells llc's refusal of invalid MIR from the failure of a pass. llc parses and verifies MIR before
// any pass runs, and reports those errors in the same words as a pass's errors.
#pragma once

#include "diagnostics/failure.h"
#include "protocol/problem.h"
#include "support/process_result.h"

// Whether the run has refused its MIR; if so, `problem` says why. `failure` is the failure that was
// read from the run, or zeros.
bool mir_refusal_read(const struct process_result *result, const struct failure *failure,
                      struct problem *problem);
