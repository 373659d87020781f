#include "reduce/locate.h"

#include "process/alarm.h"
#include "reduce/reduction.h"
#include "syntax/operations.h"

struct source_places locate_in_source(struct baseline *baseline, const struct testcase *start,
                                      const struct testcase *result) {
  static const enum pass_id cutting[] = {
      PASS_suspects, PASS_focus,  PASS_dead_code, PASS_functions,    PASS_reprint,
      PASS_flatten,  PASS_blocks, PASS_cuts,      PASS_instructions, PASS_branches};
  const double least_seconds = 10, factor = 10;
  if (!*module_detail(&baseline->session.details, DETAIL_HAS_LINES))
    return (struct source_places){0};
  const struct settings *usual = baseline->settings;
  struct settings settings = *usual;
  settings.anonymizes = false;
  for (size_t i = 0; i < PASS_COUNT; i++)
    settings.skipped_passes.has[i] = true;
  for (size_t i = 0; i < COUNT_OF(cutting); i++)
    settings.skipped_passes.has[cutting[i]] = false;
  const struct cancel *outer = baseline->session.cancel;
  struct alarm alarm = {0};
  alarm_start(&alarm, outer, least_seconds + factor * baseline->first_test_seconds);
  baseline->settings = &settings;
  baseline->session.cancel = &alarm.cancel;
  FREED_BY(reduction_free) struct reduction cut;
  reduction_run(baseline, start, &(struct observer){0}, &cut);
  baseline->settings = usual;
  baseline->session.cancel = outer;
  alarm_finish(&alarm);
  FREED_BY(list_free)
  struct list operations = operations_in(result->module.data, ""),
              shapes = operation_shapes(&operations);
  bool is_cut = cut.status == REDUCTION_DONE && cut.result.is_printed;
  return debug_lines_read(is_cut ? cut.result.module.data : "", &shapes);
}
