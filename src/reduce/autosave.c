#include "reduce/autosave.h"

// The ticker calls this function. The callbacks run outside the lock, so that a slow save does not
// hold up the search.
static void show_and_save(void *context) {
  struct autosave *autosave = context;
  const struct observer *observer = autosave->observer;
  FREED_BY(testcase_free) struct testcase best = {0};
  pthread_mutex_lock(&autosave->lock);
  struct progress progress = autosave->progress;
  testcase_take(&best, &autosave->unsaved);
  pthread_mutex_unlock(&autosave->lock);
  if (observer->show)
    observer->show(observer->context, &progress);
  if (best.module.data && !autosave->error &&
      !observer->save(observer->context, &best, &autosave->error))
    cancel_fire(autosave->failed);
}

void autosave_start(struct autosave *autosave, const struct observer *observer,
                    struct cancel *failed) {
  *autosave = (struct autosave){.observer = observer, .failed = failed, .progress.pass = ""};
  ticker_start(&autosave->ticker, show_and_save, autosave);
}

void autosave_offer(struct autosave *autosave, const struct testcase *best) {
  if (!autosave->observer->save)
    return;
  pthread_mutex_lock(&autosave->lock);
  testcase_free(&autosave->unsaved);
  autosave->unsaved = testcase_copy(best);
  pthread_mutex_unlock(&autosave->lock);
}

void autosave_note_progress(struct autosave *autosave, struct progress progress) {
  pthread_mutex_lock(&autosave->lock);
  autosave->progress = progress;
  pthread_mutex_unlock(&autosave->lock);
}

char *autosave_finish(struct autosave *autosave) {
  ticker_stop(&autosave->ticker);
  testcase_free(&autosave->unsaved);
  return autosave->error;
}
