#include "toolchain/testcase.h"

#include <stdlib.h>

// `measurement.by` is the interest that has measured the module, so it is NULL if the test case has
// no measurement.
const char *testcase_function(const struct testcase *testcase) {
  return testcase->has_failure      ? testcase->failure.function
         : testcase->measurement.by ? testcase->measurement.function
                                    : "";
}

enum result_kind testcase_kind(const struct testcase *testcase) {
  return testcase->measurement.by                       ? RESULT_OF_REGRESSION
         : !testcase->has_failure                       ? RESULT_OF_CONDITION
         : testcase->failure.kind == FAILURE_WRONG_CODE ? RESULT_OF_WRONG_CODE
                                                        : RESULT_OF_FAILURE;
}

struct testcase testcase_copy(const struct testcase *testcase) {
  struct testcase copy = *testcase;
  copy.module = text_copy(&testcase->module);
  copy.failure = failure_copy(&testcase->failure);
  copy.measurement.function = copy.measurement.by ? xstrdup(copy.measurement.function) : NULL;
  return copy;
}

void testcase_take(struct testcase *testcase, struct testcase *other) {
  testcase_free(testcase);
  *testcase = *other;
  *other = (struct testcase){0};
}

void testcase_free(struct testcase *testcase) {
  text_free(&testcase->module);
  failure_free(&testcase->failure);
  free(testcase->measurement.function);
  *testcase = (struct testcase){0};
}

void testcases_free(struct testcases *testcases) {
  ARRAY_FREE(*testcases, testcase_free);
}
