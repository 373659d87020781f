// A thread that fires one reduction's cancel at its time limit, or when the whole run is stopped.
#pragma once

#include "process/cancel.h"

#include <pthread.h>

struct alarm {
  struct cancel cancel;           // what the reduction watches
  void (*on_fire)(void *context); // or NULL; both are set before the start
  void *context;
  const struct cancel *stop;
  double deadline;
  pthread_t thread;
};

// `seconds` may be 0 for no limit, and `stop` NULL.
void alarm_start(struct alarm *alarm, const struct cancel *stop, double seconds);
void alarm_finish(struct alarm *alarm);
