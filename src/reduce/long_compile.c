#include "reduce/long_compile.h"

#include "oracle/stack.h"
#include "pool/pool.h"
#include "support/clock.h"
#include "support/memory.h"

#include <stdlib.h>

static const double interval_seconds = 0.2;

static void *show_until_ended(void *argument) {
  struct long_compile *watch = argument;
  double started = clock_seconds();
  while (cancel_wait(&watch->ended, -1, clock_seconds() + interval_seconds) == WAIT_LATE) {
    pthread_mutex_lock(&watch->lock);
    char *pass = xstrdup(watch->pass ? watch->pass : "");
    pthread_mutex_unlock(&watch->lock);
    watch->observer->show(watch->observer->context, clock_seconds() - started, pass);
    free(pass);
  }
  return NULL;
}

void long_compile_watch(struct long_compile *watch, const struct long_compile_observer *observer) {
  *watch = (struct long_compile){.observer = observer, .lock = PTHREAD_MUTEX_INITIALIZER};
  cancel_init(&watch->ended);
  thread_start(&watch->thread, show_until_ended, watch);
}

void long_compile_note_stack(struct long_compile *watch, const struct text *dump) {
  struct stack stack = stack_read(dump->data, dump->length, "");
  pthread_mutex_lock(&watch->lock);
  free(watch->pass);
  watch->pass = stack.pass ? xstrdup(stack.pass) : NULL;
  pthread_mutex_unlock(&watch->lock);
  stack_free(&stack);
}

void long_compile_end(struct long_compile *watch) {
  cancel_fire(&watch->ended);
  pthread_join(watch->thread, NULL);
  cancel_free(&watch->ended);
  free(watch->pass);
}
