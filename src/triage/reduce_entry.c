#include "triage/reduce_entry.h"

#include "format/formats.h"
#include "pipeline/insight.h"
#include "pipeline/pipeline.h"
#include "pipeline/reports.h"
#include "reduce/autosave.h"
#include "reduce/baseline.h"
#include "reduce/baseline_request.h"
#include "reduce/reduction.h"
#include "report/report.h"
#include "report/result_json.h"
#include "report/result_wording.h"
#include "support/clock.h"
#include "support/file.h"
#include "triage/entry_pipeline.h"
#include "triage/journal_keys.h"
#include "triage/operations.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The state of one input's reduction.
struct entry_work {
  struct batch *batch;
  const struct entry *entry;
  const struct list *reported; // The ids of the bugs that have a report already.
  uint64_t key;
  double started;
  char *unfinished; // The path at which the best module so far is saved.
  struct entry_pipeline input;
  struct reduced reduced;
  struct insight insight;      // This is filled in only if a report is written.
  const struct cancel *cancel; // While the reduction runs, this includes its time limit.
};

// --loose lets a reduction change operations, so the operations that are left cannot tell bugs
// apart.
bool entry_is_ambiguous(const struct batch *batch, const struct entry *entry) {
  return entry->symptom->is_weak && !entry->symptom->places.count &&
         !batch->options->settings->is_loose;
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

// Reads a record of the journal. The status is BUG_PENDING if the record is NULL or damaged.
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
  return (struct entry_reduction){
      .status = status,
      .id = xstrdup(id),
      .instructions = (uint64_t)instructions,
      .operations = list_of_json(operations),
      .other_causes = list_of_json(json_object_get(record, "other_causes")),
      .cause = string_of_json(record, "cause"),
      .file = string_of_json(record, "file"),
      .line = (unsigned long)json_integer_value(json_object_get(record, "line"))};
}

void entry_reduction_free(struct entry_reduction *reduced) {
  free(reduced->id);
  free(reduced->message);
  free(reduced->cause);
  free(reduced->file);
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
  return pipeline_save(&work->input.pipeline, best, work->unfinished, work->cancel, NULL, error);
}

static void reduce_within_limit(struct entry_work *work) {
  const struct baseline *baseline = work->input.pipeline.baseline;
  // The time limit starts only after the failure has been reproduced, so that however short the
  // limit is, there is something to report.
  //
  // When the alarm fires, it also wakes any engine that a signal has suspended, as a thread that is
  // writing to that engine would never see the cancel.
  struct alarm alarm = {.on_fire = toolchains_continue,
                        .context = work->batch->options->settings->compilers.toolchains};
  alarm_start(&alarm, batch_cancel(work->batch),
              work->batch->options->settings->time_limit_seconds);
  work->cancel = &alarm.cancel;
  work->reduced = pipeline_reduce(&work->input.pipeline, &baseline->testcase,
                                  (struct observer){work, show_progress, save_best}, work->cancel);
  work->cancel = batch_cancel(work->batch);
  alarm_finish(&alarm);
}

// Returns the number under which the journal notes the report. A folder without its report has
// another number, so that a later run with reports completes it.
static uint64_t mark_of_report(const struct entry_work *work) {
  return work->key + work->batch->options->skips_reports;
}

static bool write_folder(struct entry_work *work, struct run_facts *facts, const char *folder,
                         char **error) {
  const struct pipeline *pipeline = &work->input.pipeline;
  const struct cancel *cancel = batch_cancel(work->batch);
  if (work->batch->options->skips_reports) {
    FREED char *reduced = pipeline_result_text(pipeline, &facts->reduction->result, cancel);
    return folder_create(folder, error) && report_write_result_alone(reduced, facts, folder, error);
  }
  insight_find(facts, &facts->baseline->testcase, EXPLAIN_ALL, cancel, cancel, &work->insight);
  return pipeline_report(pipeline, facts, folder, error);
}

// Writes the report of the bug `id`, and notes in the journal which reduction it is from. That note
// is 0 during the writing, so that a killed run leaves no half report that passes for a whole one.
static void write_report(struct entry_work *work, const char *id, enum bug_status status) {
  struct batch *batch = work->batch;
  FREED char *folder = xformat("%s/%s", batch->options->folder, id);
  char *error = NULL;
  struct run_facts facts = {.status = bug_status_name(status),
                            .input_path = work->entry->path,
                            .baseline = work->input.pipeline.baseline,
                            .reduction = &work->reduced.reduction,
                            .kept_words = &work->reduced.kept_words,
                            .seconds = clock_seconds() - work->started,
                            .is_anonymous = work->batch->options->settings->anonymizes};
  bool ok = journal_mark_report(&batch->journal, id, 0, &error) &&
            write_folder(work, &facts, folder, &error);
  if (cancel_is_fired(batch_cancel(batch))) {
    free(error); // The report may lack parts, so the next run writes it again.
  } else if (!ok || !journal_mark_report(&batch->journal, id, mark_of_report(work), &error)) {
    batch_fail(batch, error);
  } else {
    FREED_BY(list_free) struct list notes = {0};
    list_add_all(&notes, &work->input.pipeline.input.notes);
    list_add_all(&notes, &work->input.pipeline.baseline->notes);
    list_add_all(&notes, &work->reduced.reduction.remarks);
    list_add_all(&notes, &work->reduced.reduction.notes);
    FREED char *line = xformat("Reduced %s from %" PRIu64 " instructions to %" PRIu64 ": %s",
                               work->entry->path, work->entry->instructions,
                               work->reduced.reduction.result.facts.instructions, folder);
    batch->options->show_reduction(batch->options->context, line, &notes);
  }
}

// Adds the cause and the place that the report has found, if one was written.
static void add_insight(json_t *record, const struct entry_work *work) {
  const struct insight *insight = &work->insight;
  const struct testcase *result = &work->reduced.reduction.result;
  if (wording_of(result)->cause)
    json_object_set_new(record, "cause",
                        json_string(cause_name(wording_of(result)->cause(result))));
  else if (insight->explanation.depth == EXPLAIN_ALL)
    json_object_set_new(record, "cause", json_string(cause_name(insight->explanation.blame.cause)));
  if (!insight->source.count || work->batch->options->settings->anonymizes)
    return;
  FREED char *file = path_from_here(insight->source.items->file);
  json_object_set_new(record, "file", json_of_bytes(file));
  json_object_set_new(record, "line", json_integer((json_int_t)insight->source.items->line));
}

// Works out which bug the result shows, writes that bug's report if it needs one, and returns the
// record for the journal. `original` holds the operations of the input.
static json_t *report_result(struct entry_work *work, const struct list *original) {
  const struct testcase *result = &work->reduced.reduction.result;
  enum bug_status status =
      work->reduced.reduction.status == REDUCTION_DONE ? BUG_REDUCED : BUG_TIME_LIMIT;
  bool is_ambiguous = entry_is_ambiguous(work->batch, work->entry);
  // The operations that are left matter only if they must tell bugs apart, and can be read only
  // from an editor's print. Otherwise the empty text gives an empty list.
  FREED_BY(list_free)
  struct list left =
      format_of(result->command)
          ->operations(is_ambiguous && result->is_printed ? result->module.data : "", "");
  FREED_BY(list_free) struct list kept = operations_kept(original, &left);
  // The operations that are left at the time limit depend on chance, so they must not make an id.
  const char *signature_id = work->entry->symptom->bug_id;
  FREED char *id = is_ambiguous && status == BUG_REDUCED ? operations_id(signature_id, &left)
                                                         : xstrdup(signature_id);
  if (needs_report(work, id))
    write_report(work, id, status);
  json_t *record =
      json_pack("{ss ss sI so so}", "reduced", bug_status_name(status), "id", id, "instructions",
                (json_int_t)result->facts.instructions, "operations", json_of_list(&kept),
                "other_causes", json_of_list(&work->reduced.reduction.other_causes));
  add_insight(record, work);
  return record;
}

// Returns the record of a reduction that has no result. The record takes ownership of `message`.
static json_t *record_of_no_result(json_t *message) {
  return json_pack("{ss so}", "reduced", bug_status_name(BUG_NOT_REDUCED), "message", message);
}

// Reduces the input, writes its report, and returns the record for the journal. Returns NULL if the
// run was stopped during the reduction.
static json_t *reduce_and_report(struct entry_work *work) {
  struct entry_pipeline *input = &work->input;
  const struct reduction *reduction = &work->reduced.reduction;
  if (input->status != BASELINE_FAILS)
    return record_of_no_result(entry_pipeline_message(input));
  if (strcmp(input->pipeline.baseline->testcase.failure.id, work->entry->symptom->id) != 0)
    return record_of_no_result(json_string("the input fails in another way each time"));
  FREED_BY(list_free) struct list original = {0};
  if (entry_is_ambiguous(work->batch, work->entry))
    original = entry_pipeline_operations(input);
  reduce_within_limit(work);
  json_t *record = NULL;
  char *error = NULL;
  if (reduction->status == REDUCTION_CANNOT_SAVE)
    batch_fail(work->batch, xstrdup(reduction->message));
  else if (!cancel_is_fired(batch_cancel(work->batch)))
    record = reduction->message ? record_of_no_result(json_of_bytes(reduction->message))
                                : report_result(work, &original);
  // A stopped run writes no report, so its best module is left in the unfinished file for the user.
  if (cancel_is_fired(batch_cancel(work->batch)) && reduction->has_result &&
      !save_best(work, &reduction->result, &error))
    batch_fail(work->batch, error);
  return record;
}

// Loads and reduces the input, and records the outcome. A stopped reduction is not recorded, nor is
// one in which amdgpu-reduce itself has failed, so that the next run tries them again.
static struct entry_reduction run_reduction(struct entry_work *work, size_t jobs) {
  struct batch *batch = work->batch;
  work->started = clock_seconds();
  entry_pipeline_open(&work->input, batch, work->entry->path, GOAL_REDUCE, jobs);
  const struct format *format = work->input.pipeline.input.format;
  work->unfinished = xformat("%s/%s.unfinished%s", batch->options->folder,
                             work->entry->symptom->bug_id, format ? format->form->ending : "");
  json_t *record = reduce_and_report(work);
  struct entry_reduction reduced = {0};
  if (!cancel_is_fired(batch_cancel(batch))) {
    if (work->input.status != BASELINE_BROKEN && work->reduced.reduction.status != REDUCTION_BROKEN)
      batch_record(batch, work->key, record);
    reduced = reduction_of_record(record);
    batch->reduced++;
    unlink(work->unfinished);
  }
  json_decref(record);
  insight_free(&work->insight);
  reduced_free(&work->reduced);
  entry_pipeline_close(&work->input);
  free(work->unfinished);
  return reduced;
}

static json_t *find_record(const struct batch *batch, uint64_t key) {
  FREED char *name = xformat("%" PRIx64, key);
  return json_object_get(batch->reductions, name);
}

// Returns the key of the entry's reduction. The journal may hold the reduction under a key that
// lacks the bug's id. That key is accepted only for a bug without places, whose id is the
// signature's own.
static uint64_t key_of_entry(const struct batch *batch, const struct entry *entry) {
  const struct settings *settings = batch->options->settings;
  uint64_t with_id = key_of_reduction(entry->work_key, settings, entry->symptom->bug_id),
           without_id = key_of_reduction(entry->work_key, settings, NULL);
  return !find_record(batch, with_id) && !entry->symptom->places.count &&
                 find_record(batch, without_id)
             ? without_id
             : with_id;
}

struct entry_reduction entry_reduce(struct batch *batch, const struct entry *entry,
                                    const struct list *reported, size_t jobs) {
  struct entry_work work = {batch, entry, reported, .key = key_of_entry(batch, entry)};
  struct entry_reduction recorded = reduction_of_record(find_record(batch, work.key));
  // The journal does not hold the reduced module, so a reduction is run again if its report is
  // missing or is that of another reduction.
  bool lacks_report = recorded.id && needs_report(&work, recorded.id) &&
                      !journal_has_report(&batch->journal, recorded.id, work.key) &&
                      !journal_has_report(&batch->journal, recorded.id, mark_of_report(&work));
  if (recorded.status != BUG_PENDING && !lacks_report)
    return recorded;
  entry_reduction_free(&recorded);
  return jobs && !cancel_is_fired(batch_cancel(batch)) ? run_reduction(&work, jobs)
                                                       : (struct entry_reduction){0};
}
