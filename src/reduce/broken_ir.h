// The verifier finds broken IR long after a pass has made it.
#pragma once

#include "reduce/baseline.h"

// Makes the pass of such a failure the one that broke the IR, or "" if that cannot be told, as in a
// large module. Any other failure stays as it is.
void broken_ir_blame_pass(const struct baseline *baseline, struct testcase *testcase,
                          const struct cancel *cancel);
