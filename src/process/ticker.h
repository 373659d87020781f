// A ticker is a thread that calls a function five times a second, such as one that shows progress
// or looks for a compiler that hangs.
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
