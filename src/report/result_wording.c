#include "report/result_wording.h"

#include "report/regression_report.h"
#include "report/wrong_code_report.h"
#include "syntax/prose.h"

static char *summarize_condition(const struct baseline *baseline, const struct testcase *testcase) {
  (void)testcase;
  const struct interest *main = interests_main(baseline->interests);
  return prose_one_line(baseline->settings->anonymizes ? main->anonymous_summary : main->summary);
}

static char *summarize_failure(const struct baseline *baseline, const struct testcase *testcase) {
  (void)baseline;
  return xstrdup(testcase->failure.signature);
}

static char *name_breaking_pass(const struct testcase *testcase) {
  const struct failure *failure = &testcase->failure;
  return failure->kind == FAILURE_IR_VERIFIER && *failure->pass
             ? xformat("The pass that breaks the IR: %s", failure->pass)
             : NULL;
}

const struct result_wording *wording_of(const struct testcase *testcase) {
  static const struct result_wording condition = {"Keeping", "failure:", "compiles it",
                                                  .summary = summarize_condition},
                                     failure = {"Failure", "failure:", "compiles it",
                                                summarize_failure, .outcome = name_breaking_pass};
  static const struct result_wording *const wordings[RESULT_KINDS] = {
      [RESULT_OF_CONDITION] = &condition,
      [RESULT_OF_FAILURE] = &failure,
      [RESULT_OF_REGRESSION] = &regression_wording,
      [RESULT_OF_WRONG_CODE] = &wrong_code_wording};
  return wordings[testcase_kind(testcase)];
}
