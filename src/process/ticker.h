// A thread that calls a function five times a second, so that the work itself never waits for a
// terminal or a disk.
#pragma once

#include "process/cancel.h"

#include <pthread.h>

struct ticker {
  void (*tick)(void *context);
  void *context;
  pthread_t thread;
  struct cancel stopped;
};

void ticker_start(struct ticker *ticker, void (*tick)(void *context), void *context);
// Waits for a tick that is under way.
void ticker_stop(struct ticker *ticker);
