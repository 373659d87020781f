// Finds out what a failure's own diagnostics do not say, such as the pass that is at fault.
#pragma once

#include "reduce/baseline.h"

// Returns a copy of the test case's failure, with those facts. For wrong code, the copy describes
// the simplest launch that shows the difference, unless `keeps_launch` is set.
struct failure failure_examine(const struct baseline *baseline, const struct testcase *testcase,
                               bool keeps_launch, const struct cancel *cancel);
