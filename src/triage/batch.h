// The state of one triage, which its stages and their threads share.
#pragma once

#include "process/alarm.h"
#include "reduce/settings.h"
#include "support/map.h"
#include "triage/corpus.h"
#include "triage/journal.h"
#include "triage/known.h"

// What the user asked for.
struct triage_options {
  const struct settings *settings;
  const struct list *paths;
  const char *folder;
  const char *clang, *known; // may be NULL
  size_t shard, shard_count; // from 1; a whole run is shard 1 of 1
  const struct cancel *stop;

  // Called from any thread.
  void *context;
  void (*show_progress)(void *context, const char *line);
  void (*show_reduction)(void *context, const char *line, const struct list *notes);
};

// How inputs fail, kept once for all that fail alike. The strings belong to `json`.
struct symptom {
  json_t *json;
  const char *id, *kind, *signature, *title, *family, *llvm;
  const char *former_id; // see struct failure; "" if there is none
  bool is_weak;
};

enum bug_status { BUG_PENDING, BUG_REDUCED, BUG_TIME_LIMIT, BUG_NOT_REDUCED, BUG_KNOWN };

// One distinct failure.
struct bug {
  char *id; // the symptom's, unless that is weak and a reduction has told more
  enum bug_status status;
  bool is_new;
  bool was_known_by_former_id;         // it is new, but perhaps only because its id was corrected
  ARRAY(const struct entry *) entries; // by path
  const struct entry *source;          // the one in the report; without one, the most promising
  uint64_t instructions;               // in the report
  struct list operations;
  char *message; // why it is not reduced
};

struct batch {
  const struct triage_options *options;
  struct alarm alarm; // fires when the user stops the run, or its output cannot be written
  struct corpus corpus;
  struct journal journal;
  struct known known;
  atomic_size_t examined, reduced; // by this run
  atomic_bool is_partial;          // work is left for another run

  pthread_mutex_t lock; // for the rest
  ARRAY(struct symptom *) symptoms;
  struct map symptom_numbers; // from the hash of a symptom's text to its index, plus one
  json_t *reductions;         // the journal's records of them and of controls, by key
  ARRAY(struct bug *) bugs;
  char *error;
};

static inline const struct cancel *batch_cancel(const struct batch *batch) {
  return &batch->alarm.cancel;
}

// Whether the input or group with this number is this shard's to work on.
bool batch_owns(const struct batch *batch, uint64_t number);
// Ends the run, as its output cannot be written. Takes the message.
void batch_fail(struct batch *batch, char *error);
void batch_record(struct batch *batch, uint64_t key, json_t *record);
