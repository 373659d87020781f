#include "reduce/keeper.h"

#include "pool/pool.h"
#include "support/clock.h"

static const double interval_seconds = 0.2;

static void *keep(void *argument) {
  struct keeper *keeper = argument;
  const struct observer *observer = keeper->observer;
  while (!keeper->error &&
         cancel_wait(&keeper->finished, -1, clock_seconds() + interval_seconds) == WAIT_LATE) {
    pthread_mutex_lock(&keeper->lock);
    struct progress progress = keeper->progress;
    struct specimen best = keeper->unsaved;
    keeper->unsaved = (struct specimen){0};
    pthread_mutex_unlock(&keeper->lock);
    if (observer->show)
      observer->show(observer->context, &progress);
    if (best.text.data && !observer->save(observer->context, &best, &keeper->error))
      cancel_fire(keeper->failed);
    specimen_free(&best);
  }
  return NULL;
}

void keeper_start(struct keeper *keeper, const struct observer *observer, struct cancel *failed) {
  *keeper = (struct keeper){.observer = observer,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .failed = failed,
                            .progress.pass = ""};
  cancel_init(&keeper->finished);
  thread_start(&keeper->thread, keep, keeper);
}

void keeper_offer(struct keeper *keeper, const struct specimen *best) {
  if (!keeper->observer->save)
    return;
  pthread_mutex_lock(&keeper->lock);
  specimen_free(&keeper->unsaved);
  specimen_copy(&keeper->unsaved, best);
  pthread_mutex_unlock(&keeper->lock);
}

void keeper_note_progress(struct keeper *keeper, const struct progress *progress) {
  pthread_mutex_lock(&keeper->lock);
  keeper->progress = *progress;
  pthread_mutex_unlock(&keeper->lock);
}

char *keeper_finish(struct keeper *keeper) {
  cancel_fire(&keeper->finished);
  pthread_join(keeper->thread, NULL);
  cancel_free(&keeper->finished);
  specimen_free(&keeper->unsaved);
  return keeper->error;
}
