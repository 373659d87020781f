// Looks for the failures of a watched command that no process reports: a death within the back end,
// and a hang. Only one thread at a time may call these functions.
#pragma once

#include "capture/back_end_runs.h"
#include "capture/delivery.h"

struct silent_failures {
  struct delivery *delivery;
  struct back_end_runs *runs;
  double hang_seconds; // See struct watch_request.
  ARRAY(pid_t) examined_for_hang;
};

// Delivers the module of each process that has died within the back end.
void silent_failures_deliver_deaths(struct silent_failures *failures);
// Does the same, and also kills each compiler that hangs and delivers its module. Call this
// function now and then while the command runs.
void silent_failures_poll(void *failures);
void silent_failures_free(struct silent_failures *failures);
