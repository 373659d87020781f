// What has been done in a triage folder, as lines of JSON under DIR/journal. Each run appends to a
// file of its own and reads everyone's, so runs that share the folder need no lock.
#pragma once

#include <jansson.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

struct journal {
  const char *folder; // DIR
  char *path;         // of this run's file
  int descriptor;
  pthread_mutex_t lock;
};

bool journal_is_in(const char *folder);
// Creates the folder. Call journal_close() after a failure too.
bool journal_open(struct journal *journal, const char *folder, char **error);
void journal_close(struct journal *journal);

// Adds `key` to the record, and writes it. Safe in any thread.
bool journal_append(struct journal *journal, uint64_t key, json_t *record, char **error);
// Shows each record, older runs first. Lines that are torn or damaged are passed over.
void journal_replay(const struct journal *journal,
                    void (*take)(void *context, uint64_t key, json_t *record), void *context);

// A report is replaced when a more promising input turns up, so the journal also notes which
// reduction the report in DIR/ID came from. Key 0 says that it is being replaced.
bool journal_mark_report(const struct journal *journal, const char *id, uint64_t key, char **error);
bool journal_has_report(const struct journal *journal, const char *id, uint64_t key);
