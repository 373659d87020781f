// Finds the wording for a test case of any kind.
#pragma once

#include "report/wording.h"

const struct result_wording *wording_of(const struct testcase *testcase);

static inline char *result_summary(const struct baseline *baseline,
                                   const struct testcase *testcase) {
  return wording_of(testcase)->summary(baseline, testcase);
}
