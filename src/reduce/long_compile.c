#include "reduce/long_compile.h"

#include "support/clock.h"

#include <stdio.h>

static void show(void *context) {
  struct long_compile *watch = context;
  pthread_mutex_lock(&watch->lock);
  watch->observer.show(watch->observer.context, clock_seconds() - watch->started, watch->pass);
  pthread_mutex_unlock(&watch->lock);
}

static void note_pass(void *context, const char *pass) {
  struct long_compile *watch = context;
  pthread_mutex_lock(&watch->lock);
  snprintf(watch->pass, sizeof watch->pass, "%s", pass);
  pthread_mutex_unlock(&watch->lock);
}

void long_compile_watch(struct long_compile *watch, struct long_compile_observer observer,
                        struct run_request *run) {
  *watch = (struct long_compile){observer, .started = clock_seconds()};
  if (!observer.show)
    return;
  run->on_pass = note_pass;
  run->context = watch;
  ticker_start(&watch->ticker, show, watch);
}

void long_compile_end(struct long_compile *watch) {
  if (watch->observer.show)
    ticker_stop(&watch->ticker);
}
