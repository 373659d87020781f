#include "preload/fork_server/serve.h"

#include "protocol/fork_call.h"
#include "support/symbol_cache.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// The indices of `watched`: the control socket, a signalfd for SIGCHLD, and then a supervision
// socket for each child.
enum { CONTROL, EXITS, FIRST_CHILD, MAX_WATCHED = 4096 };

// A child's supervision socket is -1 once the driver has closed it.
static struct pollfd watched[MAX_WATCHED];
static pid_t children[MAX_WATCHED];
static size_t watched_count = FIRST_CHILD;

// Every sanitizer's runtime defines this symbol. Such a runtime keeps state that does not survive a
// fork.
__attribute__((weak)) void sanitizer_hook(void) __asm__("__sanitizer_set_report_path");

// Whether this process is the compiler that the driver has started, and not a wrapper script or a
// wrapper's child. Forking there would skip what the wrapper does before and after the compile, or
// share the wrapper's files between tests. A wrapper that ends in `exec llc` has become llc.
static bool is_the_compiler(void) {
  struct ucred driver;
  if (getsockopt(SERVER_CONTROL_DESCRIPTOR, SOL_SOCKET, SO_PEERCRED, &driver,
                 &(socklen_t){sizeof driver}) != 0 ||
      driver.pid != getppid())
    return false;
  char path[4096] = "";
  (void)!readlink("/proc/self/exe", path, sizeof path - 1);
  return strstr(basename(path), "llc") || strstr(basename(path), "opt") ||
         strstr(basename(path), "clang");
}

// The link count of /proc/self/task is the number of threads plus two.
static bool has_one_thread(void) {
  struct stat threads;
  return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == 3;
}

bool may_serve(void) {
  return is_the_compiler() && has_one_thread() && !sanitizer_hook;
}

static void set_limit(int resource, uint64_t bytes) {
  if (bytes)
    setrlimit(resource, &(struct rlimit){bytes, bytes});
}

// An exit handler that skips LLVM's destructors, which take as long as a small compile. The program
// has closed its output by the time the handler runs.
static void end_at_once(int status, void *unused) {
  (void)unused;
  _exit(status);
}

// Gives a new child the streams and the limits of its call, and closes the server's descriptors.
// The child dies with the server, and getppid() tells whether the server has died already.
static void become_test(const int *call, const struct fork_limits *limits, pid_t server) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != server)
    _exit(1);
  dup2(call[FORK_INPUT], STDIN_FILENO);
  dup2(call[FORK_OUTPUT], STDOUT_FILENO);
  dup2(call[FORK_ERRORS], STDERR_FILENO);
  for (size_t i = 0; i < FORK_DESCRIPTORS; i++)
    close(call[i]);
  for (size_t i = 0; i < watched_count; i++)
    close(watched[i].fd);
  set_limit(RLIMIT_DATA, limits->data_bytes);
  set_limit(RLIMIT_STACK, limits->stack_bytes);
  struct timeval time = {(time_t)(limits->processor_microseconds / 1000000),
                         (suseconds_t)(limits->processor_microseconds % 1000000)};
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = time}, NULL);
  on_exit(end_at_once, NULL);
}

// Forks a child for the call. Returns true in the child, and false in the server. A call that
// cannot be served is closed without a status.
static bool fork_for_call(const int *call) {
  struct fork_limits limits;
  pid_t server = getpid();
  bool can_fork = watched_count < MAX_WATCHED && recv(call[FORK_SUPERVISION], &limits,
                                                      sizeof limits, MSG_DONTWAIT) == sizeof limits;
  pid_t child = can_fork ? fork() : -1;
  if (child == 0) {
    become_test(call, &limits, server);
    return true;
  }
  // The server keeps only the supervision socket, which is the last descriptor of a call.
  for (size_t i = 0; i < (child > 0 ? FORK_SUPERVISION : FORK_DESCRIPTORS); i++)
    close(call[i]);
  if (child > 0) {
    children[watched_count] = child;
    watched[watched_count++] = (struct pollfd){call[FORK_SUPERVISION], POLLIN, 0};
  }
  return false;
}

// Sends each child the signal that the driver has asked for, or SIGKILL if the driver has closed
// the child's supervision socket.
static void pass_on_signals(void) {
  for (size_t i = FIRST_CHILD; i < watched_count; i++) {
    int number = SIGKILL;
    if (!watched[i].revents)
      continue;
    if (recv(watched[i].fd, &number, sizeof number, MSG_DONTWAIT) <= 0) {
      close(watched[i].fd);
      watched[i].fd = -1;
    }
    kill(children[i], number);
  }
}

// Sends the driver the status of each child that has ended. One SIGCHLD may stand for several
// children, so all of them are asked.
static void report_exits(void) {
  (void)!syscall(SYS_read, watched[EXITS].fd, &(struct signalfd_siginfo){0},
                 sizeof(struct signalfd_siginfo));
  for (size_t i = watched_count; i-- > FIRST_CHILD;) {
    struct child_end end = {0};
    if (wait4(children[i], &end.status, WNOHANG, &end.usage) <= 0)
      continue;
    send(watched[i].fd, &end, sizeof end, MSG_NOSIGNAL);
    close(watched[i].fd);
    watched[i] = watched[--watched_count];
    children[i] = children[watched_count];
  }
}

static _Noreturn void end_with_children(void) {
  for (size_t i = FIRST_CHILD; i < watched_count; i++)
    kill(children[i], SIGKILL);
  while (wait(NULL) > 0)
    continue;
  _exit(0);
}

void serve(void) {
  sigset_t exits, before;
  sigemptyset(&exits);
  sigaddset(&exits, SIGCHLD);
  sigprocmask(SIG_BLOCK, &exits, &before);
  watched[CONTROL] = (struct pollfd){SERVER_CONTROL_DESCRIPTOR, POLLIN, 0};
  watched[EXITS] = (struct pollfd){signalfd(-1, &exits, SFD_NONBLOCK), POLLIN, 0};
  symbol_cache_create();
  // A core limit of one byte also stops dumps that are piped to a collector, which 0 does not.
  set_limit(RLIMIT_CORE, 1);
  // The single byte is the greeting, which tells the driver that this process serves.
  if (watched[EXITS].fd < 0 || send(SERVER_CONTROL_DESCRIPTOR, "", 1, MSG_NOSIGNAL) != 1)
    _exit(1);
  for (bool is_child = false; !is_child;) {
    if (poll(watched, watched_count, -1) <= 0)
      continue;
    pass_on_signals();
    if (watched[EXITS].revents)
      report_exits();
    int call[CALL_DESCRIPTORS];
    // Anything but a whole call means that the driver has hung up.
    if (watched[CONTROL].revents &&
        call_receive(SERVER_CONTROL_DESCRIPTOR, call) != FORK_DESCRIPTORS)
      end_with_children();
    is_child = watched[CONTROL].revents && fork_for_call(call);
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
}

// LLVM names each frame of a stack dump through dladdr(), which is slow in so large a library. All
// children have the same addresses, so they share a cache of the answers.
INTERPOSED int cached_dladdr(const void *address, Dl_info *info) __asm__("dladdr");

int cached_dladdr(const void *address, Dl_info *info) {
  return symbol_cache_find(address, info);
}
