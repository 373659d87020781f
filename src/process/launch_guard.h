// A thread that starts a program sleeps until the child has called execve(), and no cancel reaches
// it there. A child that is stopped before then, as by a Ctrl-Z that finds it leaving our process
// group, would hold it for ever. The guard makes stopped children go on while a launch is late.
#pragma once

#include <pthread.h>
#include <semaphore.h>

struct launch_guard {
  sem_t is_launched; // not a cancel, which would take one more descriptor
  pthread_t thread;
};

// Returns 0 or an error number.
int launch_guard_start(struct launch_guard *guard);
void launch_guard_stop(struct launch_guard *guard);
