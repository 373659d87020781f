// A thread that shows progress and saves the best module, so that the search never waits for
// either.
#pragma once

#include "reduce/reduction.h"

struct keeper {
  const struct observer *observer;
  pthread_t thread;
  struct cancel finished;
  pthread_mutex_t lock;
  struct progress progress;
  struct specimen unsaved; // empty if there is nothing new
  char *error;             // of a save
  struct cancel *failed;
};

// `failed` is fired if a save fails.
void keeper_start(struct keeper *keeper, const struct observer *observer, struct cancel *failed);
void keeper_offer(struct keeper *keeper, const struct specimen *best);
void keeper_note_progress(struct keeper *keeper, const struct progress *progress);
// Returns the error of a failed save, or NULL.
char *keeper_finish(struct keeper *keeper);
