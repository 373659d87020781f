// Each input gets a key, and the journal's records are matched to the inputs by that key. The
// inputs that have no record are then compiled in parallel, and their outcomes are added to the
// journal.
#include "triage/examination.h"

#include "process/thread_pool.h"
#include "reduce/baseline.h"
#include "reduce/baseline_request.h"
#include "report/result_json.h"
#include "triage/compiler_identity.h"
#include "triage/entry_pipeline.h"
#include "triage/journal_keys.h"
#include "triage/operations.h"
#include "triage/places.h"
#include "triage/reduce_entry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct examination {
  struct batch *batch;
  uint64_t judging_key, compiler;
  struct map entries;            // Maps an entry's key to its index in the corpus plus one.
  ARRAY(struct entry *) missing; // This shard's entries that the journal does not know.
};

// Adds to the record what the input's failure is grouped by. That is its signature, the places in
// the source for an error of the program, and the operations and the crash site for a weak
// signature.
static void add_failure(json_t *record, struct entry_pipeline *input) {
  const struct baseline *baseline = input->pipeline.baseline;
  const struct failure *failure = &baseline->testcase.failure;
  // The compiler's message is left out, because its addresses differ from run to run.
  json_object_set_new(record, "failure",
                      json_pack("{ss ss sb ss ss ss so}", "id", failure->id, "kind",
                                failure_kind_name(failure->kind), "weak", failure->weak,
                                "signature", failure->signature, "title", failure->title, "family",
                                failure->family, "llvm",
                                json_of_bytes(baseline->toolchain->version)));
  json_object_set_new(record, "instructions",
                      json_integer((json_int_t)baseline->input_facts.instructions));
  if (baseline->input->build.source)
    json_object_set_new(record, "source", json_of_bytes(baseline->input->build.source));
  if (signature_may_have_places(failure->signature, failure_kind_name(failure->kind))) {
    FREED_BY(list_free) struct list places = places_find(input);
    json_object_set_new(json_object_get(record, "failure"), "places", json_of_list(&places));
  }
  if (!failure->weak)
    return;
  FREED_BY(list_free) struct list operations = entry_pipeline_operations(input);
  json_object_set_new(record, "operations", json_of_list(&operations));
  json_object_set_new(record, "frames", json_sprintf("%" PRIx64, failure->detail));
}

// Returns the journal's record of how the input has fared.
static json_t *record_of(struct entry_pipeline *input) {
  static const enum entry_status statuses[] = {
      [BASELINE_FAILS] = ENTRY_FAILS,          [BASELINE_NO_FAILURE] = ENTRY_NO_FAILURE,
      [BASELINE_TIMED_OUT] = ENTRY_TIMED_OUT,  [BASELINE_BAD_INPUT] = ENTRY_INVALID,
      [BASELINE_BROKEN] = ENTRY_ERROR,         [BASELINE_CANCELLED] = ENTRY_PENDING,
      [BASELINE_UNJUDGED] = ENTRY_CANNOT_JUDGE};

  enum entry_status status =
      input->pipeline.input.build.why_no_module ? ENTRY_NOT_CAPTURED : statuses[input->status];
  // Running out of memory, like a hang, is a bug to reduce only on request, because each test could
  // take all the memory.
  if (status == ENTRY_FAILS &&
      input->pipeline.baseline->testcase.failure.kind == FAILURE_OUT_OF_MEMORY &&
      !input->pipeline.request.settings->asks_for_failure)
    status = ENTRY_OUT_OF_MEMORY;
  // An input that failed in its build but compiles here cannot be counted as free of failures.
  if (status == ENTRY_NO_FAILURE && input->pipeline.input.build.shown &&
      !input->pipeline.request.settings->asks_for_failure)
    status = ENTRY_INVALID;
  const struct testcase *seen = input->unreadable ? NULL : &input->pipeline.baseline->testcase;
  // The record names the status, and holds either the failure or a message that says why there is
  // none to reduce.
  json_t *record = json_pack("{ss}", "examined", entry_status_name(status));
  if (status == ENTRY_FAILS)
    add_failure(record, input);
  else if (status == ENTRY_OUT_OF_MEMORY)
    json_object_set_new(record, "message",
                        json_sprintf("the compiler ran out of memory; its limit is %" PRIu64 " MB",
                                     input->pipeline.baseline->tester.setup.run.budget.memory_mb));
  else if (status != ENTRY_NO_FAILURE)
    json_object_set_new(record, "message", entry_pipeline_message(input));
  else if (seen && seen->has_failure)
    json_object_set_new(record, "message",
                        json_sprintf("fails in another way: %s", seen->failure.signature));
  return record;
}

// Returns the batch's symptom for this JSON, and adds it if it is new. A symptom is the description
// of a failure that all inputs which fail alike share; a reduction may later split it into several
// bugs. Returns NULL if the JSON is incomplete, in which case the input is examined again.
static const struct symptom *intern_symptom(struct batch *batch, json_t *json) {
  struct symptom read = {.json = json};
  int is_weak;
  if (json_unpack(json, "{ss ss sb ss ss ss ss}", "id", &read.id, "kind", &read.kind, "weak",
                  &is_weak, "signature", &read.signature, "title", &read.title, "family",
                  &read.family, "llvm", &read.llvm) != 0 ||
      !id_is_valid(read.id) ||
      (!json_object_get(json, "places") && signature_may_have_places(read.signature, read.kind)))
    return NULL;
  read.is_weak = is_weak;
  FREED char *dump = memory_require(json_dumps(json, JSON_COMPACT));
  // The lowest bit is set because a map cannot have the key 0.
  uintptr_t hash = hash_string(dump) | 1;
  pthread_mutex_lock(&batch->lock);
  if (!map_get_word(&batch->symptom_numbers, hash)) {
    json_incref(json);
    read.places = list_of_json(json_object_get(json, "places"));
    read.bug_id = read.places.count ? places_id(read.id, &read.places) : xstrdup(read.id);
    ARRAY_PUSH(batch->symptoms, memcpy(xcalloc(1, sizeof read), &read, sizeof read));
    map_put_word(&batch->symptom_numbers, hash, batch->symptoms.count);
  }
  const struct symptom *shared =
      batch->symptoms.items[map_get_word(&batch->symptom_numbers, hash) - 1];
  pthread_mutex_unlock(&batch->lock);
  return shared;
}

// Fills in the entry from a record, unless the record is damaged or is from another build of the
// compiler. A fresh outcome also passes through its record, so it cannot differ from one that is
// read back from the journal.
static void apply_record(const struct examination *stage, struct entry *entry, json_t *record) {
  struct batch *batch = stage->batch;
  const char *name = "", *message = NULL, *frames = "0", *compiler = NULL;
  json_t *failure = NULL, *operations = NULL;
  json_int_t instructions = 0;
  if (json_unpack(record, "{ss s?s s?o s?I s?o s?s s?s}", "examined", &name, "message", &message,
                  "failure", &failure, "instructions", &instructions, "operations", &operations,
                  "frames", &frames, "compiler", &compiler) != 0)
    return;
  enum entry_status status = ENTRY_STATUSES - 1;
  while (status != ENTRY_PENDING && strcmp(name, entry_status_name(status)) != 0)
    status--;
  if (status == ENTRY_PENDING || (compiler && strtoull(compiler, NULL, 16) != stage->compiler))
    return;
  const char *id = json_string_value(json_object_get(failure, "id"));
  // A failure whose record names no build of the compiler is not believed. Its id is kept for
  // keep_work_of_unproven_record(), and the input stays pending.
  if (!compiler && id_is_valid(id))
    snprintf(entry->unproven_id, sizeof entry->unproven_id, "%s", id);
  if (status == ENTRY_FAILS && (!compiler || !(entry->symptom = intern_symptom(batch, failure))))
    return;
  bool keeps_work = json_is_true(json_object_get(record, "keeps_work"));
  entry->work_key = keeps_work ? entry->key : entry->key ^ stage->compiler;
  entry->status = status;
  entry->message = message ? xstrdup(message) : NULL;
  const char *source = json_string_value(json_object_get(record, "source"));
  entry->source_file = source && !batch->options->settings->anonymizes ? xstrdup(source) : NULL;
  entry->instructions = (uint64_t)instructions;
  entry->frames = strtoull(frames, NULL, 16);
  FREED_BY(list_free) struct list words = list_of_json(operations);
  if (words.count)
    entry->operations = fingerprint_of(&words);
}

// Takes in one record of the journal. A record whose key is no input's may be that of a reduction
// or a control, and is kept for the next stage.
static void replay_record(void *context, uint64_t key, json_t *record) {
  struct examination *stage = context;
  size_t number = key ? map_get_word(&stage->entries, key) : 0;
  if (!number)
    entry_reduction_remember(stage->batch, key, record);
  else if (stage->batch->corpus.items[number - 1].status == ENTRY_PENDING)
    apply_record(stage, &stage->batch->corpus.items[number - 1], record);
}

static void find_key(void *context, size_t index) {
  struct examination *stage = context;
  const struct cancel *cancel = batch_cancel(stage->batch);
  struct entry *entry = &stage->batch->corpus.items[index];
  if (entry->status != ENTRY_PENDING || cancel_is_fired(cancel))
    return;
  entry->key = key_of_examination(stage->judging_key, entry->path, cancel, &entry->message);
  entry->status = entry->key ? ENTRY_PENDING : ENTRY_UNREADABLE;
}

// An unproven record is one that names no build of the compiler. If the input still fails as such a
// record says, then the reductions that were recorded with it remain valid. "keeps_work" tells
// apply_record() to look for them under keys that leave the compiler's identity out.
static void keep_work_of_unproven_record(const struct entry *entry, json_t *record) {
  const char *id = json_string_value(json_object_get(json_object_get(record, "failure"), "id"));
  if (id && strcmp(id, entry->unproven_id) == 0)
    json_object_set_new(record, "keeps_work", json_true());
}

// Compiles one input that the journal does not know, and records the outcome. If the run is stopped
// meanwhile, the outcome is dropped, as the compile may have been cut short.
static void examine(void *context, size_t index) {
  struct examination *stage = context;
  struct batch *batch = stage->batch;
  struct entry *entry = stage->missing.items[index];
  if (cancel_is_fired(batch_cancel(batch)))
    return;
  struct entry_pipeline input;
  entry_pipeline_open(&input, batch, entry->path, GOAL_EXAMINE, /*jobs=*/1);
  json_t *record = record_of(&input);
  json_object_set_new(record, "compiler", json_sprintf("%" PRIx64, stage->compiler));
  keep_work_of_unproven_record(entry, record);
  // A failure of amdgpu-reduce or an unreadable file is not recorded, as its cause may be gone by
  // the next run.
  bool is_lasting = input.status != BASELINE_BROKEN && !input.unreadable;
  entry_pipeline_close(&input);
  if (!cancel_is_fired(batch_cancel(batch))) {
    if (is_lasting)
      batch_record(batch, entry->key, record);
    apply_record(stage, entry, record);
    FREED char *line =
        xformat("examined %zu of %zu inputs", ++batch->examined, stage->missing.count);
    batch->options->show_progress(batch->options->context, line);
  }
  json_decref(record);
}

void examination_run(struct batch *batch) {
  const struct triage_options *options = batch->options;
  struct corpus *corpus = &batch->corpus;
  struct examination stage = {
      .batch = batch,
      .judging_key = key_of_test_settings(options->settings, options->clang),
      .compiler = compiler_identity(options->settings, batch_cancel(batch))};
  pool_for_each(options->settings->jobs, corpus->count, find_key, &stage);
  for (size_t i = 0; i < corpus->count; i++)
    if (corpus->items[i].key)
      map_put_word(&stage.entries, corpus->items[i].key, i + 1);
  journal_replay(&batch->journal, replay_record, &stage);
  for (size_t i = 0; i < corpus->count; i++)
    if (corpus->items[i].status == ENTRY_PENDING && batch_is_in_shard(batch, i))
      ARRAY_PUSH(stage.missing, &corpus->items[i]);
  pool_for_each(options->settings->jobs, stage.missing.count, examine, &stage);
  // Other shards may have examined their inputs meanwhile, and the grouping needs those too.
  if (options->shard_count > 1 && !cancel_is_fired(batch_cancel(batch)))
    journal_replay(&batch->journal, replay_record, &stage);
  if (corpus_count(corpus, ENTRY_PENDING))
    batch->is_partial = true;

  free(stage.missing.items);
  map_free(&stage.entries);
}
