#include "process/ticker.h"

#include "process/thread_pool.h"
#include "support/clock.h"

static void *tick_until_stopped(void *argument) {
  const double interval_seconds = 0.2;
  struct ticker *ticker = argument;
  while (cancel_wait(&ticker->stopped, -1, clock_seconds() + interval_seconds) == WAIT_LATE)
    ticker->tick(ticker->context);
  return NULL;
}

void ticker_start(struct ticker *ticker, void (*tick)(void *context), void *context) {
  *ticker = (struct ticker){.tick = tick, .context = context};
  cancel_init(&ticker->stopped);
  thread_start(&ticker->thread, tick_until_stopped, ticker);
}

void ticker_stop(struct ticker *ticker) {
  cancel_fire(&ticker->stopped);
  pthread_join(ticker->thread, NULL);
  cancel_free(&ticker->stopped);
}
