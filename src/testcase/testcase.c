#include "testcase/testcase.h"

#include <stdlib.h>

struct testcase testcase_copy(const struct testcase *testcase) {
  struct testcase copy = *testcase;
  copy.module = text_copy(&testcase->module);
  copy.failure = failure_copy(&testcase->failure);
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
  *testcase = (struct testcase){0};
}

void testcases_free(struct testcases *testcases) {
  ARRAY_FREE(*testcases, testcase_free);
}
