#include "capture/back_end_runs.h"

#include "support/clock.h"

#include <math.h>
#include <string.h>

static struct back_end_run *take_at(struct back_end_runs *runs, size_t index) {
  struct back_end_run **place = &runs->all.items[index], *run = *place;
  memmove(place, place + 1, (--runs->all.count - index) * sizeof(struct back_end_run *));
  return run;
}

void back_end_runs_enter(struct back_end_runs *runs, struct back_end_run *run) {
  pthread_mutex_lock(&runs->lock);
  for (size_t i = runs->all.count; i--;) {
    const struct back_end_run *old = runs->all.items[i];
    if (old->process.id == run->process.id && (old->is_left || old->thread == run->thread))
      back_end_run_free(take_at(runs, i));
  }
  ARRAY_PUSH(runs->all, run);
  pthread_mutex_unlock(&runs->lock);
}

void back_end_runs_leave(struct back_end_runs *runs, pid_t process, pid_t thread) {
  pthread_mutex_lock(&runs->lock);
  FOR_ITEMS(run, runs->all)
    (*run)->is_left |= (*run)->process.id == process && (!thread || (*run)->thread == thread);
  pthread_mutex_unlock(&runs->lock);
}

static int suspicion_of(const struct back_end_run *run, pid_t thread) {
  return !run ? -1 : run->is_left ? 0 : run->thread == thread ? 2 : 1;
}

struct back_end_run *back_end_runs_take_failed(struct back_end_runs *runs, pid_t process,
                                               pid_t thread) {
  struct back_end_run *best = NULL;
  pthread_mutex_lock(&runs->lock);
  for (size_t i = runs->all.count; i--;) {
    if (runs->all.items[i]->process.id != process)
      continue;
    struct back_end_run *run = take_at(runs, i);
    bool is_better = suspicion_of(run, thread) > suspicion_of(best, thread);
    back_end_run_free(is_better ? best : run);
    best = is_better ? run : best;
  }
  pthread_mutex_unlock(&runs->lock);
  return best;
}

struct back_end_run *back_end_runs_take_dead(struct back_end_runs *runs) {
  struct back_end_run *dead = NULL;
  pthread_mutex_lock(&runs->lock);
  for (size_t i = runs->all.count; !dead && i--;) {
    if (!watched_process_has_ended(runs->all.items[i]->process.id))
      continue;
    struct back_end_run *run = take_at(runs, i);
    if (run->is_left)
      back_end_run_free(run);
    else
      dead = run;
  }
  pthread_mutex_unlock(&runs->lock);
  return dead;
}

double back_end_runs_seconds(struct back_end_runs *runs, pid_t process) {
  double seconds = -1;
  pthread_mutex_lock(&runs->lock);
  FOR_ITEMS(run, runs->all)
    if ((*run)->process.id == process)
      seconds = fmax(seconds, (*run)->is_left ? 0 : clock_seconds() - (*run)->started);
  pthread_mutex_unlock(&runs->lock);
  return seconds;
}

void back_end_runs_free(struct back_end_runs *runs) {
  FOR_ITEMS(run, runs->all)
    back_end_run_free(*run);
  free(runs->all.items);
}
