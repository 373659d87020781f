// Examines wrong code: which other compilations are right, which is the simplest launch that shows
// the difference, which instructions make the wrong word, and which pass is the first to make the
// code wrong.
#pragma once

#include "reduce/baseline.h"

// Changes `failure`, which is a copy of the test case's own or that failure itself. If the cancel
// fires, the failure stays unexamined.
void wrong_code_examine(const struct baseline *baseline, const struct testcase *testcase,
                        struct failure *failure, bool keeps_launch, const struct cancel *cancel);
