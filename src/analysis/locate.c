#include "analysis/locate.h"

#include "process/alarm.h"
#include "reduce/reduce.h"
#include "reduce/reduction.h"
#include "syntax/operations.h"

struct source_places locate_in_source(const struct baseline *baseline, const struct testcase *start,
                                      const struct testcase *result, const struct cancel *cancel) {
  static const enum pass_id cutting[] = {
      PASS_suspects, PASS_focus,  PASS_dead_code, PASS_subsets,      PASS_functions, PASS_reprint,
      PASS_flatten,  PASS_blocks, PASS_cuts,      PASS_instructions, PASS_branches};
  const double least_seconds = 10, factor = 10;
  if (!*baseline_detail(baseline, DETAIL_HAS_LINES))
    return (struct source_places){0};
  // The source lines are an extra, so their reduction has a time limit.
  struct alarm alarm = {0};
  alarm_start(&alarm, cancel, least_seconds + factor * baseline->first_test_seconds);
  struct reduce_request request = {baseline, start, .cancel = &alarm.cancel};
  for (size_t i = 0; i < PASS_COUNT; i++)
    request.skipped_passes.has[i] = true;
  for (size_t i = 0; i < COUNT_OF(cutting); i++)
    request.skipped_passes.has[cutting[i]] = false;
  FREED_BY(reduction_free) struct reduction cut = reduce(&request);
  alarm_finish(&alarm);
  // The cut module may hold more than the result does, so the lines of the result's operations are
  // preferred. An unfinished reduction gives no lines.
  FREED_BY(list_free)
  struct list operations =
                  baseline->input->format->operations(result->module.data, /*function=*/""),
              shapes = operation_shapes(&operations);
  bool is_cut = cut.status == REDUCTION_DONE && cut.result.is_printed;
  return debug_lines_read(is_cut ? cut.result.module.data : "", &shapes);
}
