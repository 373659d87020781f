// A request to stop, which any thread or signal handler may make and any wait can watch for.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct cancel {
  atomic_bool is_fired;
  int descriptor; // readable once fired
};

void cancel_init(struct cancel *cancel);
void cancel_fire(struct cancel *cancel);
void cancel_reset(struct cancel *cancel);
void cancel_free(struct cancel *cancel);

// NULL never fires.
static inline bool cancel_is_fired(const struct cancel *cancel) {
  return cancel && atomic_load(&cancel->is_fired);
}

enum wait_result { WAIT_READY, WAIT_LATE, WAIT_CANCELLED };
// Waits for a descriptor to be readable. `deadline` is on clock_seconds(); 0 is none.
enum wait_result cancel_wait(const struct cancel *cancel, int descriptor, double deadline);
