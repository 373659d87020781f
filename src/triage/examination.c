#include "triage/examination.h"

#include "diagnostics/known_messages.h"
#include "diagnostics/stable_wording.h"
#include "process/thread_pool.h"
#include "reduce/glance.h"
#include "report/result_json.h"
#include "syntax/releases.h"
#include "triage/compiler_identity.h"
#include "triage/journal_keys.h"
#include "triage/open_input.h"
#include "triage/operations.h"
#include "triage/reduce_entry.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct examination {
  struct batch *batch;
  uint64_t judging_key, compiler;
  struct map entries; // by key
  ARRAY(struct entry *) missing;
  json_t *familiar; // records of this run, by their glance's key; under the batch's lock
};

static void add_failure(json_t *record, struct open_input *input) {
  const struct baseline *baseline = &input->baseline;
  const struct failure *failure = &baseline->testcase.failure;
  // Not the compiler's message: its addresses differ from run to run.
  json_object_set_new(record, "failure",
                      json_pack("{ss ss ss sb ss ss ss so}", "id", failure->id, "former_id",
                                failure->former_id, "kind", failure_kind_name(failure->kind),
                                "weak", failure->weak, "signature", failure->signature, "title",
                                failure->title, "family", failure->family, "llvm",
                                json_of_bytes(baseline->version)));
  json_object_set_new(record, "instructions",
                      json_integer((json_int_t)baseline->input_facts.instructions));
  if (!failure->weak)
    return;
  FREED_BY(list_free) struct list operations = open_input_operations(input);
  json_object_set_new(record, "operations", json_of_list(&operations));
  json_object_set_new(record, "frames", json_sprintf("%" PRIx64, failure->detail));
}

static json_t *record_of(struct open_input *input) {
  static const enum entry_status statuses[] = {
      [BASELINE_FAILS] = ENTRY_FAILS,         [BASELINE_NO_FAILURE] = ENTRY_NO_FAILURE,
      [BASELINE_TIMED_OUT] = ENTRY_TIMED_OUT, [BASELINE_BAD_INPUT] = ENTRY_INVALID,
      [BASELINE_BROKEN] = ENTRY_ERROR,        [BASELINE_CANCELLED] = ENTRY_PENDING};
  const struct testcase *seen = &input->baseline.testcase;
  enum entry_status status = statuses[input->status];
  // Like a hang, it is a bug to reduce only on request: each test could take all the memory.
  if (status == ENTRY_FAILS && seen->failure.kind == FAILURE_OUT_OF_MEMORY &&
      !input->own.settings.asks_for_failure)
    status = ENTRY_OUT_OF_MEMORY;
  // A build has shown that it fails, so it is not known to be sound.
  if (status == ENTRY_NO_FAILURE && input->input.build.shown &&
      !input->own.settings.asks_for_failure)
    status = ENTRY_INVALID;
  json_t *record = json_pack("{ss}", "examined", entry_status_name(status));
  if (status == ENTRY_FAILS)
    add_failure(record, input);
  else if (status == ENTRY_OUT_OF_MEMORY)
    json_object_set_new(record, "message",
                        json_sprintf("the compiler ran out of memory; its limit is %" PRIu64 " MB",
                                     input->baseline.tester.setup.options.limits.memory_mb));
  else if (status != ENTRY_NO_FAILURE)
    json_object_set_new(record, "message", open_input_message(input));
  else if (seen->has_failure)
    json_object_set_new(record, "message",
                        json_sprintf("fails in another way: %s", seen->failure.signature));
  return record;
}

// For a record of amdgpu-reduce 1.0, which has no former id. docs/oracles.md lists these kinds.
static bool may_have_corrected_id(const struct symptom *symptom) {
  FREED char *respelled = xstrdup(symptom->signature);
  wording_respell(&respelled);
  bool is_respelled = strcmp(respelled, symptom->signature) != 0;
  bool has_types = strstr(respelled, ": G_") || strstr(respelled, ": intrinsic ");
  return is_respelled || message_has_corrected_id(symptom->signature) ||
         (has_types && strtol(symptom->llvm, NULL, 10) >= FIRST_RELEASE_WITH_NEW_SPELLINGS) ||
         strcmp(symptom->kind, failure_kind_name(FAILURE_ASSERTION)) == 0 ||
         strcmp(symptom->kind, failure_kind_name(FAILURE_SEGFAULT)) == 0 ||
         strcmp(symptom->kind, failure_kind_name(FAILURE_STACK_OVERFLOW)) == 0 ||
         (symptom->is_weak && strchr(symptom->signature, '(')) ||
         starts_with(symptom->signature, "heap corruption") ||
         starts_with(symptom->signature, "illegal instruction detected");
}

// NULL if the record is not whole, or its id is out of date; the input is then examined again.
static const struct symptom *share_symptom(struct batch *batch, json_t *json) {
  struct symptom read = {.json = json};
  int is_weak;
  if (json_unpack(json, "{ss s?s ss sb ss ss ss ss}", "id", &read.id, "former_id", &read.former_id,
                  "kind", &read.kind, "weak", &is_weak, "signature", &read.signature, "title",
                  &read.title, "family", &read.family, "llvm", &read.llvm) != 0 ||
      !id_is_valid(read.id) || (!read.former_id && may_have_corrected_id(&read)))
    return NULL;
  read.former_id = read.former_id ? read.former_id : "";
  read.is_weak = is_weak;
  FREED char *dump = memory_require(json_dumps(json, JSON_COMPACT));
  uintptr_t hash = hash_string(dump) | 1;
  pthread_mutex_lock(&batch->lock);
  if (!map_get_word(&batch->symptom_numbers, hash)) {
    json_incref(json);
    ARRAY_PUSH(batch->symptoms, memcpy(xcalloc(1, sizeof read), &read, sizeof read));
    map_put_word(&batch->symptom_numbers, hash, batch->symptoms.count);
  }
  const struct symptom *shared =
      batch->symptoms.items[map_get_word(&batch->symptom_numbers, hash) - 1];
  pthread_mutex_unlock(&batch->lock);
  return shared;
}

// A fresh result also passes through its record, so it cannot differ from one that is read back.
static void apply_record(const struct examination *stage, struct entry *entry, json_t *record) {
  struct batch *batch = stage->batch;
  const char *name = "", *message = NULL, *frames = "0", *compiler = NULL;
  json_t *failure = NULL, *operations = NULL;
  json_int_t instructions = 0;
  if (json_unpack(record, "{ss s?s s?o s?I s?o s?s s?s}", "examined", &name, "message", &message,
                  "failure", &failure, "instructions", &instructions, "operations", &operations,
                  "frames", &frames, "compiler", &compiler) != 0)
    return;
  // A record of release 1.0 names no build, but that of a failure has the version.
  const char *version = json_string_value(json_object_get(failure, "llvm")),
             *own_version = batch->options->settings->program_version;
  if (compiler ? strtoull(compiler, NULL, 16) != stage->compiler
               : version && own_version && strcmp(version, own_version) != 0)
    return;
  entry->work_key = compiler ? entry->key ^ stage->compiler : entry->key;
  enum entry_status status = ENTRY_STATUSES - 1;
  while (status != ENTRY_PENDING && strcmp(name, entry_status_name(status)) != 0)
    status--;
  if (status == ENTRY_FAILS && !(entry->symptom = share_symptom(batch, failure))) {
    const char *id = json_string_value(json_object_get(failure, "id"));
    if (!compiler && id_is_valid(id))
      snprintf(entry->doubted_id, sizeof entry->doubted_id, "%s", id);
    return;
  }
  if (status == ENTRY_PENDING)
    return;
  entry->status = status;
  entry->message = message ? xstrdup(message) : NULL;
  entry->instructions = (uint64_t)instructions;
  entry->frames = strtoull(frames, NULL, 16);
  FREED_BY(list_free) struct list words = list_of_json(operations);
  if (words.count)
    entry->operations = fingerprint_of(&words);
}

static void take_record(void *context, uint64_t key, json_t *record) {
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

// Most inputs of a large batch have a failure that an earlier one had. NULL for any other.
static json_t *record_at_a_glance(struct examination *stage, const struct open_input *input) {
  struct batch *batch = stage->batch;
  pthread_mutex_lock(&batch->lock);
  bool has_any = json_object_size(stage->familiar);
  pthread_mutex_unlock(&batch->lock);
  struct glance glance =
      has_any ? baseline_glance(&input->own.settings, &input->input, batch_cancel(batch))
              : (struct glance){0};
  pthread_mutex_lock(&batch->lock);
  json_t *record = glance.key ? json_deep_copy(json_object_get(stage->familiar, glance.key)) : NULL;
  pthread_mutex_unlock(&batch->lock);
  if (record)
    json_object_set_new(record, "instructions", json_integer((json_int_t)glance.instructions));
  free(glance.key);
  return record;
}

static json_t *record_in_full(struct examination *stage, struct open_input *input,
                              const char *path) {
  open_input_find(input, stage->batch, path, GOAL_EXAMINE, 1);
  json_t *record = record_of(input);
  FREED char *key = input->status == BASELINE_FAILS ? baseline_glance_key(&input->baseline) : NULL;
  pthread_mutex_lock(&stage->batch->lock);
  if (key)
    json_object_set_new_nocheck(stage->familiar, key, json_deep_copy(record));
  pthread_mutex_unlock(&stage->batch->lock);
  return record;
}

static void settle_doubted_id(const struct entry *entry, json_t *record) {
  json_t *failure = json_object_get(record, "failure");
  const char *id, *signature;
  if (!*entry->doubted_id || json_unpack(failure, "{ss ss}", "id", &id, "signature", &signature))
    return;
  if (strcmp(id, entry->doubted_id) == 0) {
    // The stored reduction holds too; its key names no compiler and no corrected id.
    json_object_set_new(failure, "former_id", json_string(""));
    json_object_del(record, "compiler");
  } else if (strstr(signature, " in Module Verifier")) {
    // Its former id came of freed memory, and cannot be worked out again.
    json_object_set_new(failure, "former_id", json_string(entry->doubted_id));
  }
}

static void examine(void *context, size_t index) {
  struct examination *stage = context;
  struct batch *batch = stage->batch;
  struct entry *entry = stage->missing.items[index];
  if (cancel_is_fired(batch_cancel(batch)))
    return;
  struct open_input input;
  json_t *record =
      open_input_read(&input, batch, entry->path) ? record_at_a_glance(stage, &input) : NULL;
  record = record ? record : record_in_full(stage, &input, entry->path);
  json_object_set_new(record, "compiler", json_sprintf("%" PRIx64, stage->compiler));
  settle_doubted_id(entry, record);
  // What stops the tool, or a file from being read, may be gone by the next run.
  bool is_lasting = input.status != BASELINE_BROKEN && !input.unreadable;
  open_input_close(&input);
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
  struct examination stage = {.batch = batch,
                              .familiar = json_object(),
                              .judging_key = key_of_judging(options->settings, options->clang),
                              .compiler =
                                  compiler_identity(options->settings, batch_cancel(batch))};
  pool_for_each(options->settings->jobs, corpus->count, find_key, &stage);
  for (size_t i = 0; i < corpus->count; i++)
    if (corpus->items[i].key)
      map_put_word(&stage.entries, corpus->items[i].key, i + 1);
  journal_replay(&batch->journal, take_record, &stage);
  for (size_t i = 0; i < corpus->count; i++)
    if (corpus->items[i].status == ENTRY_PENDING && batch_owns(batch, i))
      ARRAY_PUSH(stage.missing, &corpus->items[i]);
  pool_for_each(options->settings->jobs, stage.missing.count, examine, &stage);
  if (options->shard_count > 1 && !cancel_is_fired(batch_cancel(batch)))
    journal_replay(&batch->journal, take_record, &stage);
  if (corpus_count(corpus, ENTRY_PENDING))
    batch->is_partial = true;
  json_decref(stage.familiar);
  free(stage.missing.items);
  map_free(&stage.entries);
}
