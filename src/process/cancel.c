#include "process/cancel.h"

#include "process/system_limits.h"
#include "support/clock.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

void cancel_init(struct cancel *cancel) {
  atomic_init(&cancel->is_fired, false);
  cancel->descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (cancel->descriptor < 0)
    system_limit_give_up("open a descriptor", errno);
}

void cancel_fire(struct cancel *cancel) {
  atomic_store(&cancel->is_fired, true);
  eventfd_write(cancel->descriptor, 1);
}

void cancel_reset(struct cancel *cancel) {
  eventfd_t count;
  if (atomic_exchange(&cancel->is_fired, false))
    eventfd_read(cancel->descriptor, &count);
}

void cancel_free(struct cancel *cancel) {
  close(cancel->descriptor);
}

enum wait_result cancel_wait(const struct cancel *cancel, int descriptor, double deadline) {
  enum { LONGEST_POLL_SECONDS = 3600 };
  struct pollfd watched[] = {{descriptor, POLLIN, 0},
                             {cancel ? cancel->descriptor : -1, POLLIN, 0}};
  for (;;) {
    double left = deadline > 0 ? deadline - clock_seconds() : LONGEST_POLL_SECONDS;
    left = left < LONGEST_POLL_SECONDS ? left : LONGEST_POLL_SECONDS;
    int ready = poll(watched, 2, left > 0 ? (int)(left * 1000) + 1 : 0);
    if (cancel_is_fired(cancel))
      return WAIT_CANCELLED;
    if (ready > 0 && watched[0].revents)
      return WAIT_READY;
    if (left <= 0)
      return WAIT_LATE;
  }
}
