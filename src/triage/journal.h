// The journal records the work that has been done in a triage's output folder DIR, as lines of JSON
// under DIR/journal. Each run appends to a file of its own and reads the files of all runs, so runs
// that share the folder need no lock.
#pragma once

#include <jansson.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct journal {
  const char *folder; // The output folder, DIR.
  char *path;         // The file to which this run appends.
  int descriptor;
  pthread_mutex_t lock;
};

// Whether the folder has a journal, and so is the output folder of some triage.
bool journal_is_in(const char *folder);
// Creates the folder and this run's file. Call journal_close() even after a failure.
bool journal_open(struct journal *journal, const char *folder, char **error);
void journal_close(struct journal *journal);

// Adds `key` to the record, and writes the record. Any thread may call this function.
bool journal_append(struct journal *journal, uint64_t key, json_t *record, char **error);
// Calls `take` with each record, those of older runs first. Lines that are incomplete or damaged
// are skipped.
void journal_replay(const struct journal *journal,
                    void (*take)(void *context, uint64_t key, json_t *record), void *context);

// A report is replaced when a smaller input turns up, so the journal also notes the key of the
// reduction that the report in DIR/ID came from. The key 0 says that the report is being replaced.
bool journal_mark_report(const struct journal *journal, const char *id, uint64_t key, char **error);
bool journal_has_report(const struct journal *journal, const char *id, uint64_t key);
