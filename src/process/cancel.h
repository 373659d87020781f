// A cancel is a request to stop, which any thread or signal handler may make and any wait can watch
// for.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct cancel {
  atomic_bool is_fired;
  int descriptor; // This descriptor is readable once the cancel has fired.
};

void cancel_init(struct cancel *cancel);
void cancel_fire(struct cancel *cancel);
void cancel_reset(struct cancel *cancel);
void cancel_free(struct cancel *cancel);

// Whether the cancel has fired. A NULL cancel never fires.
static inline bool cancel_is_fired(const struct cancel *cancel) {
  return cancel && atomic_load(&cancel->is_fired);
}

enum wait_result { WAIT_READY, WAIT_LATE, WAIT_CANCELLED };
// Waits until the descriptor is readable, the deadline passes or the cancel fires. `deadline` is a
// time of clock_seconds(), or 0 for no deadline.
enum wait_result cancel_wait(const struct cancel *cancel, int descriptor, double deadline);
