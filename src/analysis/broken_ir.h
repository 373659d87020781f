// The verifier finds broken IR long after a pass has made it. This analysis finds that pass.
#pragma once

#include "reduce/baseline.h"

// Returns the name of the pass that has broken the IR, or "" if that cannot be told, as in a large
// module. Returns a copy of the failure's own pass if the failure is not the verifier's, or if its
// message names the pass.
char *broken_ir_find_pass(const struct baseline *baseline, const struct testcase *testcase,
                          const struct cancel *cancel);
