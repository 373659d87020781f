// Keeps the back-end runs of a watched command that may still turn out to have failed: each that is
// under way, and the last one of each process. Any thread may call these functions.
#pragma once

#include "capture/back_end_run.h"

struct back_end_runs {
  pthread_mutex_t lock;
  ARRAY(struct back_end_run *) all;
};

// Takes ownership of the run.
void back_end_runs_enter(struct back_end_runs *runs, struct back_end_run *run);
// Marks the thread's run as left, or all runs of the process if the thread is 0.
void back_end_runs_leave(struct back_end_runs *runs, pid_t process, pid_t thread);
// Takes all runs of a process that has failed out of the list, and returns the one most likely to
// be at fault, or NULL: that of the failing thread, any other that is under way, or the last one.
struct back_end_run *back_end_runs_take_failed(struct back_end_runs *runs, pid_t process,
                                               pid_t thread);
// Takes out a run whose process has died within it, and forgets the runs that ended processes have
// left. Returns NULL if there is no such run.
struct back_end_run *back_end_runs_take_dead(struct back_end_runs *runs);
// Returns the seconds for which the process has been in its longest run, 0 if it has left all its
// runs, or a negative number if it has had none.
double back_end_runs_seconds(struct back_end_runs *runs, pid_t process);
void back_end_runs_free(struct back_end_runs *runs);
