#include "process/alarm.h"

#include "process/thread_pool.h"
#include "support/clock.h"

static void *watch(void *argument) {
  struct alarm *alarm = argument;
  cancel_wait(alarm->stop, alarm->cancel.descriptor, alarm->deadline);
  cancel_fire(&alarm->cancel);
  if (alarm->on_fire)
    alarm->on_fire(alarm->context);
  return NULL;
}

void alarm_start(struct alarm *alarm, const struct cancel *stop, double seconds) {
  cancel_init(&alarm->cancel);
  alarm->stop = stop;
  alarm->deadline = seconds > 0 ? clock_seconds() + seconds : 0;
  thread_start(&alarm->thread, watch, alarm);
}

void alarm_finish(struct alarm *alarm) {
  cancel_fire(&alarm->cancel);
  pthread_join(alarm->thread, NULL);
  cancel_free(&alarm->cancel);
}
