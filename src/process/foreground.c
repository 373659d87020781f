#include "process/foreground.h"

#include "process/cancel.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
  int number;
  bool asks_to_stop;
} passed_signals[] = {{SIGHUP, true},   {SIGINT, true},   {SIGQUIT, true}, {SIGTERM, true},
                      {SIGUSR1, false}, {SIGUSR2, false}, {SIGALRM, false}};

static struct sigaction earlier_actions[COUNT_OF(passed_signals)];
static atomic_int stop_signal;
// The handler writes the number of each signal to this pipe, which is -1 while no command runs.
static atomic_int signal_pipe = -1;

static void on_signal(int number) {
  int saved_errno = errno;
  for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
    if (passed_signals[i].number == number && passed_signals[i].asks_to_stop)
      stop_signal = number;
  (void)!write(signal_pipe, &(unsigned char){(unsigned char)number}, 1);
  errno = saved_errno;
}

// A signal that was ignored at the start, as under nohup, stays ignored.
void foreground_hold_signals(const struct inherited *inherited) {
  stop_signal = 0;
  for (size_t i = 0; i < COUNT_OF(passed_signals); i++) {
    bool is_ignored = sigismember(&inherited->ignored_signals, passed_signals[i].number) == 1;
    struct sigaction action = {.sa_handler = is_ignored ? SIG_IGN : on_signal,
                               .sa_flags = SA_RESTART};
    sigaction(passed_signals[i].number, &action, &earlier_actions[i]);
  }
}

int foreground_stop_signal(void) {
  return stop_signal;
}

void foreground_release_signals(void) {
  for (size_t i = 0; i < COUNT_OF(passed_signals); i++)
    sigaction(passed_signals[i].number, &earlier_actions[i], NULL);
}

// Forks a child that dies with this thread. SIGKILL cannot be passed on, but it would have killed
// the command if the command had run alone. The child starts with all signals blocked, so that no
// handler of ours runs in it.
static pid_t fork_tied(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pid_t child = fork();
  if (child == 0)
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  else
    pthread_sigmask(SIG_SETMASK, &before, NULL);
  return child;
}

// A terminal or `kill -- -GROUP` signals the whole process group, and so the command has that
// signal already. The kernel does not tell a process which kind of signal it got. The witness is an
// idle member of the group, which is asked whether it got the same signal.
struct witness {
  pid_t process;
  int socket;
};

// Runs the witness. It first closes the descriptors that it has inherited, because a pipe that it
// held open would never reach its end of file.
static _Noreturn void be_witness(int socket) {
  for (int descriptor = 0; descriptor < FD_SETSIZE; descriptor++)
    if (descriptor != socket)
      close(descriptor);
  for (unsigned char number; read(socket, &number, 1) == 1;) {
    sigset_t asked;
    sigemptyset(&asked);
    sigaddset(&asked, number);
    bool has_signal = sigtimedwait(&asked, NULL, &(struct timespec){0}) == number;
    (void)!write(socket, &has_signal, 1);
  }
  _exit(0);
}

static struct witness witness_start(void) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return (struct witness){-1, -1};
  pid_t process = fork_tied();
  if (process == 0) {
    prctl(PR_SET_NAME, "signal witness"); // `pkill amdgpu-reduce` must not count as a group signal.
    be_witness(ends[1]);
  }
  close(ends[1]);
  return (struct witness){process, ends[0]};
}

static bool witness_has_signal(const struct witness *witness, unsigned char number) {
  bool has_signal = false;
  return send(witness->socket, &number, 1, MSG_NOSIGNAL) == 1 &&
         TEMP_FAILURE_RETRY(read(witness->socket, &has_signal, 1)) == 1 && has_signal;
}

static void witness_end(const struct witness *witness) {
  if (witness->process > 0) {
    kill(witness->process, SIGKILL);
    (void)TEMP_FAILURE_RETRY(waitpid(witness->process, NULL, 0));
  }
  if (witness->socket >= 0)
    close(witness->socket);
}

// Executes the command in the child. If that fails, errno is written to the pipe `refusal`.
static _Noreturn void become_command(const struct foreground_command *command, int refusal) {
  if (dup2(command->output, STDOUT_FILENO) >= 0 && dup2(command->errors, STDERR_FILENO) >= 0) {
    inherited_restore(command->inherited);
    execvpe(*command->arguments, command->arguments, command->environment->items);
  }
  (void)!write(refusal, &errno, sizeof errno);
  _exit(127);
}

// Returns the command's process, or -1 and sets errno.
static pid_t start_command(const struct foreground_command *command) {
  int refusal[2], reason = 0;
  if (pipe2(refusal, O_CLOEXEC) != 0)
    return -1;
  pid_t process = fork_tied();
  if (process == 0)
    become_command(command, refusal[1]);
  reason = process < 0 ? errno : 0;
  close(refusal[1]);
  // A successful exec closes the pipe, so any bytes in it are the error number of a failed one.
  if (process > 0 && TEMP_FAILURE_RETRY(read(refusal[0], &reason, sizeof reason)) > 0)
    (void)TEMP_FAILURE_RETRY(waitpid(process, NULL, 0));
  close(refusal[0]);
  errno = reason;
  return reason ? -1 : process;
}

// Passes on each signal that the command has not got by itself, and returns the command's wait
// status. SIGCHLD only wakes the loop. The loop waits in poll(), because ThreadSanitizer holds a
// handler back for as long as its thread is blocked in read().
static int pass_signals_until_exit(pid_t process, int signals) {
  struct witness witness = witness_start();
  int status = 0;
  unsigned char number;
  while (waitpid(process, &status, WNOHANG) == 0 && cancel_wait(NULL, signals, 0) == WAIT_READY &&
         TEMP_FAILURE_RETRY(read(signals, &number, 1)) == 1)
    if (number != SIGCHLD && !witness_has_signal(&witness, number))
      kill(process, number);
  witness_end(&witness);
  return status;
}

bool foreground_run(const struct foreground_command *command, int *wait_status, char **error) {
  // The pipe stays open for good, as a handler in another thread may be about to write to it.
  static int signals[2] = {-1, -1};
  if (signals[0] < 0 &&
      (pipe2(signals, O_CLOEXEC) != 0 || fcntl(signals[1], F_SETFL, O_NONBLOCK) != 0))
    return FAIL_ERRNO(error, "cannot run %s", *command->arguments);
  signal_pipe = signals[1];
  // If a signal has already asked to stop, the command is not started and counts as killed by it.
  if (stop_signal) {
    *wait_status = W_EXITCODE(0, stop_signal);
    return true;
  }
  // SIGCHLD goes through the same pipe, so that one read waits for both a signal and the command's
  // end.
  struct sigaction earlier, on_child = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGCHLD, &on_child, &earlier);
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  pthread_sigmask(SIG_UNBLOCK, &child_signal, NULL);
  pid_t process = start_command(command);
  bool ok = process > 0 || (errno == ENOENT && !strchr(*command->arguments, '/')
                                ? FAIL(error, "cannot run %s: no such program", *command->arguments)
                                : FAIL_ERRNO(error, "cannot run %s", *command->arguments));
  if (ok)
    *wait_status = pass_signals_until_exit(process, signals[0]);
  sigaction(SIGCHLD, &earlier, NULL);
  signal_pipe = -1;
  return ok;
}
