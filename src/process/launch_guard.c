#include "process/launch_guard.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <time.h>

static bool is_launched_within_a_second(struct launch_guard *guard) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  return sem_timedwait(&guard->is_launched, &deadline) == 0;
}

static void *continue_stopped_children(void *guard) {
  while (!is_launched_within_a_second(guard)) {
    siginfo_t stopped = {0};
    while (waitid(P_ALL, 0, &stopped, WSTOPPED | WNOHANG) == 0 && stopped.si_pid)
      kill(stopped.si_pid, SIGCONT);
  }
  return NULL;
}

int launch_guard_start(struct launch_guard *guard) {
  sem_init(&guard->is_launched, 0, 0);
  return pthread_create(&guard->thread, NULL, continue_stopped_children, guard);
}

void launch_guard_stop(struct launch_guard *guard) {
  sem_post(&guard->is_launched);
  pthread_join(guard->thread, NULL);
  sem_destroy(&guard->is_launched);
}
