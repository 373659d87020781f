#include "triage/evidence.h"

#include "compiler/shortcuts.h"
#include "reduce/control.h"
#include "triage/journal_keys.h"
#include "triage/open_input.h"
#include "triage/operations.h"

#include <inttypes.h>

// The input must fail without the other causes, which also shows that its print has the failure;
// and not without these too. A bug that needs no operation must stay when all of them go.
static bool is_same_bug(const struct batch *batch, const struct entry *entry,
                        const struct list *shapes, const struct list *other_causes) {
  FREED_BY(open_input_close) struct open_input input;
  open_input_open(&input, batch, entry->path, GOAL_EXAMINE, 1);
  struct baseline *baseline = &input.baseline;
  FREED_BY(testcase_free) struct testcase origin = {0};
  if (input.status != BASELINE_FAILS || !baseline_print_input(baseline, &origin))
    return false;
  struct tester tester = baseline->tester;
  tester.setup.expected = &baseline->testcase.failure;
  if (!input.own.settings.forbids_shortcuts)
    tester.setup.options.shortcuts =
        shortcuts_for_search(settings_shortcuts(&input.own.settings), &baseline->testcase);
  FREED_BY(list_free)
  struct list own = operations_in(shapes->count ? "" : origin.module.data, ""),
              gone = operation_shapes(&own);
  list_add_all(&gone, other_causes);
  if (control_run(baseline, &tester, &origin, &gone, NULL) != CONTROL_STILL_FAILS)
    return false;
  list_add_all(&gone, shapes);
  return !shapes->count || control_run(baseline, &tester, &origin, &gone, NULL) == CONTROL_CURED;
}

enum evidence evidence_find(struct batch *batch, const struct entry *entry,
                            const struct list *operations, const struct list *other_causes,
                            bool may_work) {
  struct fingerprint part = fingerprint_of(operations);
  bool holds = !operations->count || fingerprint_holds(&entry->operations, &part);
  free(part.items);
  if (!holds)
    return EVIDENCE_NONE;
  FREED_BY(list_free) struct list shapes = operation_shapes(operations);
  uint64_t key = key_of_control(key_of_control(entry->work_key, &shapes), other_causes);
  FREED char *name = xformat("%" PRIx64, key);
  const json_t *recalled = json_object_get(json_object_get(batch->reductions, name), "cured");
  if (recalled)
    return json_is_true(recalled) ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
  bool is_same = may_work && is_same_bug(batch, entry, &shapes, other_causes);
  if (!may_work || cancel_is_fired(batch_cancel(batch)))
    return EVIDENCE_PENDING;
  json_t *record = json_pack("{sb}", "cured", is_same);
  batch_record(batch, key, record);
  json_decref(record);
  return is_same ? EVIDENCE_SAME_BUG : EVIDENCE_NONE;
}
