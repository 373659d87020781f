#include "triage/evidence.h"

#include "reduce/control.h"
#include "triage/journal_keys.h"
#include "triage/open_input.h"
#include "triage/operations.h"

#include <inttypes.h>

static enum control run_control(const struct batch *batch, const struct entry *entry,
                                const struct list *shapes) {
  FREED_BY(open_input_close) struct open_input input;
  open_input_open(&input, batch, entry->path, GOAL_EXAMINE, 1);
  struct baseline *baseline = &input.baseline;
  FREED_BY(testcase_free)
  struct testcase origin = {0};
  if (input.status != BASELINE_FAILS || !baseline_print_input(baseline, &origin))
    return CONTROL_UNTESTED;
  struct tester tester = baseline->tester;
  tester.setup.expected = &baseline->testcase.failure;
  tester.setup.options.shortcuts = settings_shortcuts(&input.settings);
  // A failure that the print alone loses would seem to be cured by anything.
  if (control_run(baseline, &tester, &origin, &(struct list){0}, NULL) != CONTROL_STILL_FAILS)
    return CONTROL_UNTESTED;
  return control_run(baseline, &tester, &origin, shapes, NULL);
}

enum evidence evidence_find(struct batch *batch, const struct entry *entry,
                            const struct list *operations, bool may_work) {
  struct fingerprint part = fingerprint_of(operations);
  bool holds = fingerprint_holds(&entry->operations, &part);
  free(part.items);
  if (!holds)
    return EVIDENCE_NONE;
  FREED_BY(list_free) struct list shapes = operation_shapes(operations);
  uint64_t key = key_of_control(entry->work_key, &shapes);
  FREED char *name = xformat("%" PRIx64, key);
  const json_t *recalled = json_object_get(json_object_get(batch->reductions, name), "cured");
  if (recalled)
    return json_is_true(recalled) ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
  enum control control = may_work ? run_control(batch, entry, &shapes) : CONTROL_UNTESTED;
  if (!may_work || cancel_is_fired(batch_cancel(batch)))
    return EVIDENCE_PENDING;
  json_t *record = json_pack("{sb}", "cured", control == CONTROL_CURED);
  batch_record(batch, key, record);
  json_decref(record);
  return control == CONTROL_CURED ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
}
