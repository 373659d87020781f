// Keeps a stopped child from blocking the thread that launches it.
//
// A thread that starts a program sleeps until the child has called execve(), and cannot be
// cancelled there. A child that is stopped before that call would block the thread for ever. Ctrl-Z
// can do this while the child is leaving our process group. So the guard sends SIGCONT to stopped
// children whenever a launch has taken another second.
#pragma once

#include <pthread.h>
#include <semaphore.h>

struct launch_guard {
  sem_t is_launched; // A struct cancel would cost one more descriptor than this semaphore.
  pthread_t thread;
};

// Starts the guard's thread. Returns 0 or an error number.
int launch_guard_start(struct launch_guard *guard);
void launch_guard_stop(struct launch_guard *guard);
