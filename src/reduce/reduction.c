#include "reduce/reduction.h"

struct reduce_request reduce_request_as_asked(const struct baseline *baseline,
                                              const struct testcase *start,
                                              const struct cancel *cancel) {
  return (struct reduce_request){baseline,
                                 start,
                                 baseline->settings->skipped_passes,
                                 baseline->settings->anonymizes,
                                 .checks_cures = start->has_failure &&
                                                 baseline_has(baseline, TRAIT_HOLDS_CURES),
                                 .cancel = cancel};
}

void reduction_free(struct reduction *reduction) {
  testcase_free(&reduction->result);
  testcase_free(&reduction->input_function);
  list_free(&reduction->notes);
  list_free(&reduction->remarks);
  list_free(&reduction->other_causes);
  free(reduction->statistics.milestones.items);
  free(reduction->message);
  free(reduction->confirmed_by);
}
