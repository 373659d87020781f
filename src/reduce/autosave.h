// Shows progress and saves the best module, in a thread of its own.
#pragma once

#include "process/ticker.h"
#include "testcase/testcase.h"

struct progress {
  uint64_t tests, instructions;
  const char *pass;
};

// Each function may be NULL. They are called from another thread, one at a time.
struct observer {
  void *context;
  // Several times a second.
  void (*show)(void *context, const struct progress *progress);
  // The best module so far, soon after it is found. False ends the reduction.
  bool (*save)(void *context, const struct testcase *best, char **error);
};

struct autosave {
  const struct observer *observer;
  struct ticker ticker;
  struct cancel *failed;
  char *error; // of a save
  pthread_mutex_t lock;
  struct progress progress;
  struct testcase unsaved; // empty if there is nothing new
};

// `failed` is fired if a save fails.
void autosave_start(struct autosave *autosave, const struct observer *observer,
                    struct cancel *failed);
void autosave_offer(struct autosave *autosave, const struct testcase *best);
void autosave_note_progress(struct autosave *autosave, struct progress progress);
// Returns the error of a failed save, or NULL.
char *autosave_finish(struct autosave *autosave);
