// An alarm is a thread that cancels one reduction at its time limit, or when the whole run is
// stopped.
#pragma once

#include "process/cancel.h"

#include <pthread.h>

struct alarm {
  struct cancel cancel; // The alarm fires this cancel, and the reduction watches it.
  // The alarm calls this function, unless it is NULL, after firing. Set the function and its
  // context before alarm_start().
  void (*on_fire)(void *context);
  void *context;
  double grace_seconds; // The delay between `stop` and the alarm. Set it before alarm_start().
  const struct cancel *stop;
  double deadline;
  pthread_t thread;
};

// Starts the alarm's thread. `seconds` may be 0 for no time limit, and `stop` may be NULL.
void alarm_start(struct alarm *alarm, const struct cancel *stop, double seconds);
// Fires the alarm if it has not fired yet, and waits for its thread.
void alarm_finish(struct alarm *alarm);
