#include "triage/evidence.h"

#include "reduce/baseline.h"
#include "reduce/baseline_request.h"
#include "reduce/control.h"
#include "syntax/operations.h"
#include "triage/entry_pipeline.h"
#include "triage/journal_keys.h"
#include "triage/operations.h"

#include <inttypes.h>

// Tests whether operations of these shapes cause the input's failure. The input must still fail
// with `other_causes` removed, which also shows that its printed form has the failure, and it must
// be cured when `shapes` are removed too. If the bug has no shapes, the input must instead still
// fail with all of its operations removed.
static bool is_same_bug(const struct batch *batch, const struct entry *entry,
                        const struct list *shapes, const struct list *other_causes) {
  FREED_BY(entry_pipeline_close) struct entry_pipeline input;
  entry_pipeline_open(&input, batch, entry->path, GOAL_EXAMINE, /*jobs=*/1);
  const struct baseline *baseline = input.pipeline.baseline;
  const struct cancel *cancel = batch_cancel(batch);
  FREED_BY(testcase_free) struct testcase origin = {0};
  if (input.status != BASELINE_FAILS || !baseline_print_input(baseline, cancel, &origin))
    return false;
  origin.has_failure = true;
  origin.failure = failure_copy(&baseline->testcase.failure);
  // An operation's shape is the operation without its vector lengths. `removed` starts empty unless
  // the bug has no shapes, in which case it gets every shape of the input.
  struct tester tester = baseline_tester_for(baseline, &baseline->testcase.failure);
  FREED_BY(list_free)
  struct list own_operations =
                  baseline->input->format->operations(shapes->count ? "" : origin.module.data, ""),
              removed = operation_shapes(&own_operations);
  list_add_all(&removed, other_causes);
  if (control_run(baseline->editor, &tester, &origin, &removed, cancel, NULL) !=
      CONTROL_STILL_FAILS)
    return false;
  list_add_all(&removed, shapes);
  return !shapes->count ||
         control_run(baseline->editor, &tester, &origin, &removed, cancel, NULL) == CONTROL_CURED;
}

enum evidence evidence_find(struct batch *batch, const struct entry *entry,
                            const struct list *operations, const struct list *other_causes,
                            bool may_work) {
  // An input that lacks one of the bug's operations cannot have the bug, and needs no test.
  struct fingerprint part = fingerprint_of(operations);
  bool holds = !operations->count || fingerprint_contains(&entry->operations, &part);
  free(part.items);
  // The test needs a signature to hold, as any wrong code is gone once the stores are.
  if (!holds || !(batch->options->settings->interests.traits & TRAIT_HOLDS_SIGNATURE))
    return EVIDENCE_NONE;
  FREED_BY(list_free) struct list shapes = operation_shapes(operations);
  uint64_t key = key_of_control(key_of_control(entry->work_key, &shapes), other_causes);
  FREED char *name = xformat("%" PRIx64, key);
  const json_t *recorded = json_object_get(json_object_get(batch->reductions, name), "cured");
  if (recorded)
    return json_is_true(recorded) ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
  bool is_same = may_work && is_same_bug(batch, entry, &shapes, other_causes);
  if (!may_work || cancel_is_fired(batch_cancel(batch)))
    return EVIDENCE_PENDING;
  json_t *record = json_pack("{sb}", "cured", is_same);
  batch_record(batch, key, record);
  json_decref(record);
  return is_same ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
}
