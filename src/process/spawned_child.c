// The kind of child that is a new process of its program, started by vfork() and execve(); see
// child.h.
#include "process/child.h"
#include "process/launch_guard.h"
#include "process/program.h"
#include "protocol/fork_call.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool lower_limit(int resource, rlim_t value) {
  struct rlimit limit;
  if (getrlimit(resource, &limit) != 0)
    return false;
  limit.rlim_cur = limit.rlim_max = value < limit.rlim_max ? value : limit.rlim_max;
  return setrlimit(resource, &limit) == 0;
}

// Makes the child die with this process, in two ways. The lifeline pipe kills the child's whole
// group. The parent-death signal reaches only the child, but works even if the child closes the
// descriptors that it inherits.
static bool tie_to_parent(int lifeline) {
  return setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
         fcntl(lifeline, F_SETOWN, -getpid()) == 0 && fcntl(lifeline, F_SETSIG, SIGKILL) == 0 &&
         fcntl(lifeline, F_SETFL, O_ASYNC) == 0 && fcntl(lifeline, F_SETFD, 0) == 0;
}

// Executes the program in the child of vfork(). The child runs on the parent's memory, so this
// function may only make system calls.
__attribute__((noreturn, noinline)) static void become_program(const struct child *child) {
  const int *descriptors = child->descriptors;
  const struct sigaction by_default = {.sa_handler = SIG_DFL};
  for (int number = 1; number < NSIG; number++)
    sigaction(number, &by_default, NULL);
  sigset_t none;
  sigemptyset(&none);
  // A core limit of one byte also stops dumps that are piped to a collector, which 0 does not.
  if (tie_to_parent(descriptors[LIFELINE_READ]) && lower_limit(RLIMIT_CORE, 1) &&
      dup2(descriptors[INPUT], STDIN_FILENO) >= 0 &&
      dup2(descriptors[STDOUT_WRITE], STDOUT_FILENO) >= 0 &&
      dup2(descriptors[STDERR_WRITE], STDERR_FILENO) >= 0 &&
      (!child->program->folder || chdir(child->program->folder) == 0) &&
      (!child->data_limit || lower_limit(RLIMIT_DATA, child->data_limit)) &&
      sigprocmask(SIG_SETMASK, &none, NULL) == 0)
    execve(child->path, child->program->arguments,
           child->environment.count ? child->environment.items : environ);
  int reason = errno;
  (void)!write(descriptors[EXEC_ERROR_WRITE], &reason, sizeof reason);
  _exit(127);
}

// posix_spawn() cannot set limits, and fork() would copy the page tables of every module we hold.
__attribute__((noinline)) static pid_t spawn(const struct child *child) {
  pid_t pid = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
  if (pid == 0)
    become_program(child); // NOLINT(clang-analyzer-unix.Vfork)
  return pid;
}

// This thread makes the child's exit an event to poll for, because the child's pipes may close
// earlier, or never. The child stays a zombie, so that the id of its group is not reused before we
// kill the group.
static void *announce_exit(void *argument) {
  const struct child *child = argument;
  siginfo_t info;
  (void)TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOWAIT));
  eventfd_write(child->descriptors[EXIT_EVENT], 1);
  return NULL;
}

// Signals the child's process group, and also the child itself if it has left the group.
static void signal_all(const struct child *child, int number) {
  if (getpgid(child->pid) != child->pid)
    kill(child->pid, number);
  kill(-child->pid, number);
}

static int start(struct child *child) {
  if (!child_hold_pipe(child, EXEC_ERROR_READ) || !child_hold_pipe(child, LIFELINE_READ) ||
      !child_hold(child, EXIT_EVENT, eventfd(0, EFD_CLOEXEC)))
    return errno;
  struct launch_guard guard;
  int reason = launch_guard_start(&guard);
  if (reason)
    return reason;
  // None of our signal handlers may run in the child.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  child->pid = spawn(child);
  reason = errno;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  launch_guard_stop(&guard);
  if (child->pid < 0)
    return reason;
  child_release(child, EXEC_ERROR_WRITE);
  child_release(child, LIFELINE_READ);
  // A successful execve() closes the pipe, so any bytes in it are the error number of a failed
  // start.
  if (TEMP_FAILURE_RETRY(read(child->descriptors[EXEC_ERROR_READ], &reason, sizeof reason)) <= 0)
    reason = pthread_create(&child->waiter, NULL, announce_exit, child);
  if (reason) {
    signal_all(child, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, 0));
  }
  return reason;
}

static bool reap(const struct child *child, struct child_end *end) {
  pthread_join(child->waiter, NULL);
  return TEMP_FAILURE_RETRY(wait4(child->pid, &end->status, 0, &end->usage)) == child->pid;
}

const struct child_kind spawned_child = {start, signal_all, reap};
