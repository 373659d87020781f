// The inputs of a triage, and the little that is kept in memory about each.
#pragma once

#include "process/cancel.h"
#include "support/list.h"
#include "support/memory.h"

#include <stdint.h>

enum entry_status {
  ENTRY_PENDING,
  ENTRY_FAILS,
  ENTRY_NO_FAILURE,
  ENTRY_UNREADABLE,
  ENTRY_INVALID,
  ENTRY_TIMED_OUT,
  ENTRY_OUT_OF_MEMORY,
  ENTRY_ERROR, // the tool itself
  ENTRY_STATUSES
};

// The sorted hashes of some operations; see triage/operations.h.
struct fingerprint {
  uint32_t *items;
  size_t count;
};

struct entry {
  char *path;
  uint64_t key;      // see triage/journal_keys.h; 0 if the file cannot be read
  uint64_t work_key; // the same with the compiler's identity, for all work after the examination
  enum entry_status status;
  char *message;       // may be NULL
  char doubted_id[13]; // from a record of amdgpu-reduce 1.0 that may be out of date; or ""
  // If it fails.
  const struct symptom *symptom;
  uint64_t instructions, frames;
  struct fingerprint operations; // for a weak signature
  struct bug *bug;
};

// Sorted by path.
struct corpus {
  struct entry *items;
  size_t count;
  struct list passed_over; // files in the folders that are no inputs, sorted
};

// Takes the named files, and the likely inputs under the named folders but not under `output`.
// What cannot be read becomes an entry that says so; a named path that does not exist is an error.
bool corpus_scan(const struct list *paths, const char *output, const struct cancel *cancel,
                 struct corpus *corpus, char **error);
size_t corpus_count(const struct corpus *corpus, enum entry_status status);
void corpus_free(struct corpus *corpus);

const char *entry_status_name(enum entry_status status);
// Whether the input could not be judged at all.
bool entry_is_trouble(const struct entry *entry);
