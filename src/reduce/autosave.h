// Shows a reduction's progress and saves its best module so far, in a thread of its own.
#pragma once

#include "process/ticker.h"
#include "toolchain/testcase.h"

#include <stdint.h>

struct progress {
  uint64_t tests, instructions;
  const char *pass;
};

// The callbacks through which a command follows a reduction. Each callback may be NULL. They are
// called from the autosave thread, one at a time.
struct observer {
  void *context;
  // Shows the progress. This is called several times a second.
  void (*show)(void *context, const struct progress *progress);
  // Saves the best module so far, soon after it is found. Returning false ends the reduction.
  bool (*save)(void *context, const struct testcase *best, char **error);
};

struct autosave {
  const struct observer *observer;
  struct ticker ticker;
  struct cancel *failed;
  char *error; // The error of a failed save, or NULL.
  pthread_mutex_t lock;
  struct progress progress;
  struct testcase unsaved; // The test case to save next. It is empty if there is nothing new.
};

// Starts the thread. The cancel `failed` is fired if a save fails.
void autosave_start(struct autosave *autosave, const struct observer *observer,
                    struct cancel *failed);
// Copies the test case for the next save, in place of any that is still waiting.
void autosave_offer(struct autosave *autosave, const struct testcase *best);
void autosave_note_progress(struct autosave *autosave, struct progress progress);
// Stops the thread. Returns the error of a failed save, which the caller frees, or NULL.
char *autosave_finish(struct autosave *autosave);
