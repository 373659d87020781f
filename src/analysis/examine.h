// Finds out what a failure's own diagnostics do not say, such as the pass that is at fault.
#pragma once

#include "reduce/baseline.h"

// Returns a copy of the test case's failure, with those facts.
struct failure failure_examine(const struct baseline *baseline, const struct testcase *testcase,
                               const struct cancel *cancel);
