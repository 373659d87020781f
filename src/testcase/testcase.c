#include "testcase/testcase.h"

#include <stdlib.h>

const char *testcase_function(const struct testcase *testcase) {
  return testcase->has_failure  ? testcase->failure.function
         : testcase->gap.kernel ? testcase->gap.kernel
                                : "";
}

struct testcase testcase_copy(const struct testcase *testcase) {
  struct testcase copy = *testcase;
  copy.module = text_copy(&testcase->module);
  copy.failure = failure_copy(&testcase->failure);
  copy.gap.kernel = copy.gap.kernel ? xstrdup(copy.gap.kernel) : NULL;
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
  free(testcase->gap.kernel);
  *testcase = (struct testcase){0};
}

void testcases_free(struct testcases *testcases) {
  ARRAY_FREE(*testcases, testcase_free);
}
