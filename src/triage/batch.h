// A batch is the state of one run of `triage`, which its stages and their threads share.
#pragma once

#include "process/alarm.h"
#include "reduce/settings.h"
#include "triage/corpus.h"
#include "triage/journal.h"
#include "triage/known.h"

// The options of a triage, and the callbacks through which it shows its progress.
struct triage_options {
  const struct settings *settings;
  const struct list *paths;
  const char *folder;
  const char *clang, *known; // The arguments of --clang and --known. Either may be NULL.
  size_t shard, shard_count; // Shards count from 1, and a whole run is shard 1 of 1.
  bool skips_reports;        // A bug's folder gets only the reduced module and result.json.
  const struct cancel *stop;

  // These callbacks may be called from any thread.
  void *context;
  void (*show_progress)(void *context, const char *line);
  void (*show_reduction)(void *context, const char *line, const struct list *notes);
};

// The description of a failure, which all inputs that fail alike share. The constant strings belong
// to `json`.
struct symptom {
  json_t *json;
  const char *id, *kind, *signature, *title, *family, *llvm;
  bool is_weak;
  struct list places; // The places in the source that have the error; see triage/places.h.
  char *bug_id;       // A hash of `id` and the places, or a copy of `id` if there are no places.
};

enum bug_status { BUG_PENDING, BUG_REDUCED, BUG_TIME_LIMIT, BUG_NOT_REDUCED, BUG_KNOWN };

// A distinct failure, with the inputs that have it.
struct bug {
  // This is the symptom's `bug_id`, unless the signature is weak and a reduction has told its bugs
  // apart; see operations_id().
  char *id;
  enum bug_status status;
  bool is_new;
  ARRAY(const struct entry *) entries; // The inputs that have this bug, sorted by path.
  const struct entry *source;          // The input of the report, or else the smallest input.
  uint64_t instructions;               // The size of the reduced module in the report.
  struct list operations;              // For a weak signature, these operations set the bug apart.
  // The cause, and the place in the source, that the report has found. Each string may be NULL.
  char *cause, *file;
  unsigned long line;
  char *message; // The reason why the bug is not reduced, or NULL.
};

struct batch {
  const struct triage_options *options;
  struct alarm alarm; // This alarm fires when the user stops the run, or output cannot be written.
  struct corpus corpus;
  struct journal journal;
  struct known known;
  atomic_size_t examined, reduced; // These count only the work of this run.
  atomic_bool is_partial;          // Some work is left for another run.

  pthread_mutex_t lock; // This lock guards `symptoms`, `symptom_numbers` and `error`.
  ARRAY(struct symptom *) symptoms;
  struct map symptom_numbers; // Maps the hash of a symptom's JSON to its index plus one.
  json_t *reductions;         // The journal's records of reductions and of controls, by key.
  ARRAY(struct bug *) bugs;
  char *error;
};

static inline const struct cancel *batch_cancel(const struct batch *batch) {
  return &batch->alarm.cancel;
}

// Whether the input or group with this number is this shard's to work on.
bool batch_is_in_shard(const struct batch *batch, uint64_t number);
// Stops the run because its output cannot be written. The batch takes ownership of `error`.
void batch_fail(struct batch *batch, char *error);
// Appends a record to the journal, and stops the run if that fails.
void batch_record(struct batch *batch, uint64_t key, json_t *record);
