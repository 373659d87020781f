#include "pipeline/reports.h"

#include "report/report.h"
#include "support/error.h"
#include "support/file.h"

// Fails if the run was stopped. A cancelled test says nothing, so a report that rests on one is not
// written.
static bool check_not_stopped(const struct pipeline *pipeline, const char *folder, char **error) {
  return !cancel_is_fired(pipeline->request.stop) ||
         FAIL(error, "the run was stopped before the report was ready; %s is unchanged", folder);
}

static bool report_failure(const struct pipeline *pipeline, const struct run_facts *facts,
                           const char *folder, char **error) {
  FREED_BY(findings_free)
  struct findings *findings =
      findings_gather(pipeline->baseline, facts->reduction, facts->explanation, facts->is_anonymous,
                      pipeline->request.stop);
  return check_not_stopped(pipeline, folder, error) && report_write(findings, facts, folder, error);
}

static bool report_regression(const struct pipeline *pipeline, const struct run_facts *facts,
                              const char *folder, char **error) {
  FREED_BY(regression_free)
  struct regression regression = regression_examine(pipeline->baseline, facts->reduction,
                                                    facts->is_anonymous, pipeline->request.stop);
  return check_not_stopped(pipeline, folder, error) &&
         report_write_regression(&regression, facts, folder, error);
}

// pipeline_reduce() has examined the wrong code already, as the result's header needs its launch.
static bool report_wrong_code(const struct pipeline *pipeline, const struct run_facts *facts,
                              const char *folder, char **error) {
  const struct cancel *stop = pipeline->request.stop;
  FREED char *reduced = pipeline_result_text(pipeline, &facts->reduction->result, stop);
  FREED char *original =
      facts->is_anonymous
          ? NULL
          : printed_module(pipeline->baseline, &(struct testcase){.module = pipeline->input.module},
                           stop);
  return check_not_stopped(pipeline, folder, error) &&
         report_write_wrong_code(reduced, original, facts, folder, error);
}

bool pipeline_report(const struct pipeline *pipeline, const struct run_facts *facts,
                     const char *folder, char **error) {
  static bool (*const reporters[RESULT_KINDS])(const struct pipeline *, const struct run_facts *,
                                               const char *, char **) = {
      [RESULT_OF_FAILURE] = report_failure,
      [RESULT_OF_REGRESSION] = report_regression,
      [RESULT_OF_WRONG_CODE] = report_wrong_code};
  enum result_kind kind = testcase_kind(&facts->reduction->result);
  if (!reporters[kind])
    return FAIL(error,
                "no report was written to %s, as the result shows no failure of the compiler",
                folder);
  return folder_create(folder, error) && reporters[kind](pipeline, facts, folder, error);
}
