// The corpus is the list of a triage's input files. It has one entry for each file, with the little
// that is kept in memory about that file.
#pragma once

#include "process/cancel.h"
#include "support/list.h"

#include <stdint.h>

struct bug;
struct symptom;

enum entry_status {
  ENTRY_PENDING,
  ENTRY_FAILS,
  ENTRY_NO_FAILURE,
  ENTRY_UNREADABLE,
  ENTRY_INVALID,
  ENTRY_TIMED_OUT,
  ENTRY_OUT_OF_MEMORY,
  ENTRY_NOT_CAPTURED, // `collect` saw a crash, and could not get its module.
  ENTRY_CANNOT_JUDGE, // Under --wrong-code, the input has a race or is outside the subset.
  ENTRY_ERROR,        // amdgpu-reduce itself has failed, or the compiler was killed.
  ENTRY_STATUSES
};

// A set of operations, kept as their sorted hashes; see triage/operations.h.
struct fingerprint {
  uint32_t *items;
  size_t count;
};

struct entry {
  char *path;
  // The key of the input's examination (see triage/journal_keys.h), or 0 if it cannot be read.
  uint64_t key;
  // The key combined with the compiler's identity. The keys of reductions and controls are made
  // from it.
  uint64_t work_key;
  enum entry_status status;
  char *message; // More about the status, or NULL.
  // The failure's id in a journal record that names no build of the compiler, or "". An input with
  // such a record is examined again.
  char unproven_id[13];
  // The remaining members are set only for an input that fails.
  const struct symptom *symptom;
  char *source_file; // The file whose compile the input was collected from, or NULL.
  // `frames` is a hash of where the compiler crashes; see `detail` in struct failure.
  uint64_t instructions, frames;
  struct fingerprint operations; // For a weak signature, the failing function's operations.
  struct bug *bug;
};

// The entries are sorted by path.
struct corpus {
  struct entry *items;
  size_t count;
  struct list passed_over; // The sorted paths of the files in the folders that are no inputs.
};

// Lists the named files, and the likely inputs under the named folders but not under `output`. A
// file that cannot be read becomes an entry that says so. A named path that does not exist is an
// error.
bool corpus_scan(const struct list *paths, const char *output, const struct cancel *cancel,
                 struct corpus *corpus, char **error);
size_t corpus_count(const struct corpus *corpus, enum entry_status status);
void corpus_free(struct corpus *corpus);

const char *entry_status_name(enum entry_status status);
// Whether the input could not be judged at all.
bool entry_is_unjudged(const struct entry *entry);
