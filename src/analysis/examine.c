#include "analysis/examine.h"

#include "analysis/broken_ir.h"
#include "analysis/wrong_code.h"

struct failure failure_examine(const struct baseline *baseline, const struct testcase *testcase,
                               bool keeps_launch, const struct cancel *cancel) {
  struct failure failure = failure_copy(&testcase->failure);
  if (testcase_kind(testcase) == RESULT_OF_WRONG_CODE)
    wrong_code_examine(baseline, testcase, &failure, keeps_launch, cancel);
  else // A failure of the IR verifier names the pass that has noticed the broken IR.
    replace_string(&failure.pass, broken_ir_find_pass(baseline, testcase, cancel));
  return failure;
}
