#include "process/alarm.h"

#include "process/thread_pool.h"
#include "support/clock.h"

// Waits for the deadline, for `stop`, or for alarm_finish(), which fires the alarm's own cancel.
// After `stop`, the reduction may go on for the grace period.
static void *fire_when_due(void *argument) {
  struct alarm *alarm = argument;
  if (cancel_wait(alarm->stop, alarm->cancel.descriptor, alarm->deadline) == WAIT_CANCELLED &&
      alarm->grace_seconds > 0)
    cancel_wait(&alarm->cancel, -1, clock_seconds() + alarm->grace_seconds);
  cancel_fire(&alarm->cancel);
  if (alarm->on_fire)
    alarm->on_fire(alarm->context);
  return NULL;
}

void alarm_start(struct alarm *alarm, const struct cancel *stop, double seconds) {
  cancel_init(&alarm->cancel);
  alarm->stop = stop;
  alarm->deadline = seconds > 0 ? clock_seconds() + seconds : 0;
  thread_start(&alarm->thread, fire_when_due, alarm);
}

void alarm_finish(struct alarm *alarm) {
  cancel_fire(&alarm->cancel);
  pthread_join(alarm->thread, NULL);
  cancel_free(&alarm->cancel);
}
