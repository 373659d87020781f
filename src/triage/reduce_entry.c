#include "triage/reduce_entry.h"

#include "reduce/broken_ir.h"
#include "report/report.h"
#include "report/result_file.h"
#include "support/clock.h"
#include "triage/journal_keys.h"
#include "triage/open_input.h"
#include "triage/operations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct entry_work {
  struct batch *batch;
  const struct entry *entry;
  const struct list *reported;
  uint64_t key;
  double started;
  char *unfinished; // where the best module so far is kept
  struct open_input input;
  struct reduction reduction;
};

// --loose lets a reduction change operations, so they tell nothing.
bool entry_is_ambiguous(const struct batch *batch, const struct entry *entry) {
  return entry->symptom->is_weak && !batch->options->settings->is_loose;
}

const char *bug_status_name(enum bug_status status) {
  static const char *const names[] = {[BUG_PENDING] = "pending",
                                      [BUG_REDUCED] = "reduced",
                                      [BUG_TIME_LIMIT] = "time-limit",
                                      [BUG_NOT_REDUCED] = "not-reduced",
                                      [BUG_KNOWN] = "known"};
  return names[status];
}

bool bug_status_has_result(enum bug_status status) {
  return status == BUG_REDUCED || status == BUG_TIME_LIMIT;
}

static struct entry_reduction reduction_of_record(json_t *record) {
  const char *name = "", *id = NULL, *message = "";
  json_t *operations = NULL;
  json_int_t instructions = 0;
  json_unpack(record, "{ss s?s s?s s?I s?o}", "reduced", &name, "id", &id, "message", &message,
              "instructions", &instructions, "operations", &operations);
  enum bug_status status = BUG_NOT_REDUCED;
  while (status != BUG_PENDING && strcmp(name, bug_status_name(status)) != 0)
    status--;
  if (status == BUG_NOT_REDUCED)
    return (struct entry_reduction){.status = status, .message = xstrdup(message)};
  if (status == BUG_PENDING || !id_is_valid(id))
    return (struct entry_reduction){0};
  return (struct entry_reduction){status,
                                  xstrdup(id),
                                  (uint64_t)instructions,
                                  list_of_json(operations),
                                  list_of_json(json_object_get(record, "other_causes")),
                                  NULL};
}

void entry_reduction_free(struct entry_reduction *reduced) {
  free(reduced->id);
  free(reduced->message);
  list_free(&reduced->operations);
  list_free(&reduced->other_causes);
}

void entry_reduction_remember(struct batch *batch, uint64_t key, json_t *record) {
  FREED char *name = xformat("%" PRIx64, key);
  if (json_object_get(record, "reduced") || json_object_get(record, "cured"))
    json_object_set(batch->reductions, name, record);
}

static bool needs_report(const struct entry_work *work, const char *id) {
  return !list_contains(work->reported, id) && !known_find(&work->batch->known, id);
}

static void show_progress(void *context, const struct progress *progress) {
  const struct entry_work *work = context;
  const struct triage_options *options = work->batch->options;
  FREED char *line = xformat("reducing %s: %" PRIu64 " instructions, %" PRIu64 " tests",
                             work->entry->symptom->id, progress->instructions, progress->tests);
  if (progress->tests)
    options->show_progress(options->context, line);
}

static bool save_best(void *context, const struct testcase *best, char **error) {
  const struct entry_work *work = context;
  return result_write(&work->input.baseline, best, work->unfinished, NULL, error);
}

static void reduce(struct entry_work *work) {
  struct baseline *baseline = &work->input.baseline;
  // The limit starts now, so that however short it is, there is something to report.
  struct alarm alarm = {.on_fire = engines_continue, .context = work->input.own.settings.engines};
  alarm_start(&alarm, batch_cancel(work->batch), work->input.own.settings.time_limit_seconds);
  baseline->session.cancel = &alarm.cancel;
  reduction_run(baseline, &baseline->testcase, &(struct observer){work, show_progress, save_best},
                &work->reduction);
  baseline->session.cancel = batch_cancel(work->batch);
  broken_ir_blame_pass(baseline, &work->reduction.result, baseline->session.cancel);
  alarm_finish(&alarm);
}

static void write_report(struct entry_work *work, const char *id, enum bug_status status) {
  struct batch *batch = work->batch;
  FREED char *folder = xformat("%s/%s", batch->options->folder, id);
  char *error = NULL;
  struct run_facts facts = {.status = bug_status_name(status),
                            .input_path = work->entry->path,
                            .baseline = &work->input.baseline,
                            .reduction = &work->reduction,
                            .seconds = clock_seconds() - work->started,
                            .is_anonymous = work->input.own.settings.anonymizes};
  bool ok = journal_mark_report(&batch->journal, id, 0, &error) &&
            report_write(&facts, folder, batch_cancel(batch), &error);
  if (cancel_is_fired(batch_cancel(batch))) {
    free(error); // the report may lack parts, and is written again by the next run
  } else if (!ok || !journal_mark_report(&batch->journal, id, work->key, &error)) {
    batch_fail(batch, error);
  } else {
    FREED_BY(list_free) struct list notes = {0};
    list_add_all(&notes, &work->input.input.notes);
    list_add_all(&notes, &work->input.baseline.notes);
    list_add_all(&notes, &work->reduction.notes);
    FREED char *line =
        xformat("Reduced %s from %" PRIu64 " instructions to %" PRIu64 ": %s", work->entry->path,
                work->entry->instructions, work->reduction.result.facts.instructions, folder);
    batch->options->show_reduction(batch->options->context, line, &notes);
  }
}

static json_t *record_of_result(struct entry_work *work, const struct list *original) {
  const struct testcase *result = &work->reduction.result;
  enum bug_status status = work->reduction.status == REDUCTION_DONE ? BUG_REDUCED : BUG_TIME_LIMIT;
  bool is_ambiguous = entry_is_ambiguous(work->batch, work->entry);
  FREED_BY(list_free)
  struct list left =
      operations_in(is_ambiguous && result->is_printed ? result->module.data : "", "");
  FREED_BY(list_free) struct list kept = operations_kept(original, &left);
  // What is left at the time limit is chance, and must not make an id.
  const char *signature_id = work->entry->symptom->id;
  FREED char *id = is_ambiguous && status == BUG_REDUCED ? operations_id(signature_id, &left)
                                                         : xstrdup(signature_id);
  if (needs_report(work, id))
    write_report(work, id, status);
  return json_pack("{ss ss sI so so}", "reduced", bug_status_name(status), "id", id, "instructions",
                   (json_int_t)result->facts.instructions, "operations", json_of_list(&kept),
                   "other_causes", json_of_list(&work->reduction.other_causes));
}

// Takes the message.
static json_t *record_of_miss(json_t *message) {
  return json_pack("{ss so}", "reduced", bug_status_name(BUG_NOT_REDUCED), "message", message);
}

// NULL if the run was stopped.
static json_t *reduce_and_report(struct entry_work *work) {
  struct open_input *input = &work->input;
  const struct reduction *reduction = &work->reduction;
  if (input->status != BASELINE_FAILS)
    return record_of_miss(open_input_message(input));
  if (strcmp(input->baseline.testcase.failure.id, work->entry->symptom->id) != 0)
    return record_of_miss(json_string("it fails in another way each time"));
  FREED_BY(list_free) struct list original = {0};
  if (entry_is_ambiguous(work->batch, work->entry))
    original = open_input_operations(input);
  reduce(work);
  json_t *record = NULL;
  char *error = NULL;
  if (reduction->status == REDUCTION_CANNOT_SAVE)
    batch_fail(work->batch, xstrdup(reduction->message));
  else if (!cancel_is_fired(batch_cancel(work->batch)))
    record = reduction->message ? record_of_miss(json_of_bytes(reduction->message))
                                : record_of_result(work, &original);
  if (cancel_is_fired(batch_cancel(work->batch)) && reduction->has_result &&
      !save_best(work, &reduction->result, &error))
    batch_fail(work->batch, error);
  return record;
}

static struct entry_reduction run(struct entry_work *work, size_t jobs) {
  struct batch *batch = work->batch;
  work->started = clock_seconds();
  open_input_open(&work->input, batch, work->entry->path, GOAL_REDUCE, jobs);
  work->unfinished = xformat("%s/%s.unfinished%s", batch->options->folder, work->entry->symptom->id,
                             command_form(&work->input.baseline.command)->ending);
  json_t *record = reduce_and_report(work);
  struct entry_reduction reduced = {0};
  if (!cancel_is_fired(batch_cancel(batch))) {
    if (work->input.status != BASELINE_BROKEN && work->reduction.status != REDUCTION_BROKEN)
      batch_record(batch, work->key, record);
    reduced = reduction_of_record(record);
    batch->reduced++;
    unlink(work->unfinished);
  }
  json_decref(record);
  reduction_free(&work->reduction);
  open_input_close(&work->input);
  free(work->unfinished);
  return reduced;
}

struct entry_reduction entry_reduce(struct batch *batch, const struct entry *entry,
                                    const struct list *reported, size_t jobs) {
  struct entry_work work = {
      .batch = batch,
      .entry = entry,
      .reported = reported,
      .key = key_of_reduction(entry->work_key, batch->options->settings,
                              *entry->symptom->former_id ? entry->symptom->id : NULL)};
  FREED char *name = xformat("%" PRIx64, work.key);
  struct entry_reduction recalled = reduction_of_record(json_object_get(batch->reductions, name));
  bool lacks_report = recalled.id && needs_report(&work, recalled.id) &&
                      !journal_has_report(&batch->journal, recalled.id, work.key);
  if (recalled.status != BUG_PENDING && !lacks_report)
    return recalled;
  entry_reduction_free(&recalled);
  return jobs && !cancel_is_fired(batch_cancel(batch)) ? run(&work, jobs)
                                                       : (struct entry_reduction){0};
}
