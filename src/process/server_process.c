#include "process/server_process.h"

#include "process/launch_guard.h"
#include "protocol/calls.h"
#include "support/clock.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// LD_PRELOAD has no way to spell a blank or a colon, so the library is named by a descriptor.
enum { PRELOAD_DESCRIPTOR = SERVER_CONTROL_DESCRIPTOR + 1 };

static struct list environment_for(const struct server_launch *launch) {
  struct list environment = {0};
  const char *preloads = getenv("LD_PRELOAD");
  for (char **variable = environ; *variable; variable++)
    if (!launch->preload || !starts_with(*variable, "LD_PRELOAD="))
      list_add(&environment, *variable);
  if (launch->preload)
    list_adopt(&environment, xformat("LD_PRELOAD=/proc/self/fd/%d %s", PRELOAD_DESCRIPTOR,
                                     preloads ? preloads : ""));
  // The tunables make the heap grow in few steps. Huge pages would not help: a short compile uses
  // little of such a page, and a virtual machine may first have to get the page back from its host.
  // A large thread cache takes freed blocks as they are, which saves a child that frees many of
  // them the time of merging them.
  if (!getenv("GLIBC_TUNABLES"))
    list_adopt(&environment,
               xformat("GLIBC_TUNABLES=glibc.malloc.top_pad=2097152%s",
                       launch->frees_many_blocks ? ":glibc.malloc.tcache_count=65535" : ""));
  list_add(&environment, "LLVM_DISABLE_SYMBOLIZATION=1");
  return environment;
}

// Spawns the server in its own process group, so that the terminal's Ctrl-C reaches only the
// driver.
static int spawn(const struct server_launch *launch, int control, pid_t *process) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch->input)
    posix_spawn_file_actions_adddup2(&actions, *launch->input, STDIN_FILENO);
  else
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, launch->errors < 0 ? STDOUT_FILENO : launch->errors,
                                   STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, control, SERVER_CONTROL_DESCRIPTOR);
  if (launch->preload)
    posix_spawn_file_actions_addopen(&actions, PRELOAD_DESCRIPTOR, launch->preload, O_RDONLY, 0);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
  FREED_BY(list_free) struct list environment = environment_for(launch);
  struct launch_guard guard;
  int error = launch_guard_start(&guard);
  if (!error) {
    error = posix_spawn(process, launch->arguments[0], &actions, &attributes, launch->arguments,
                        environment.items);
    launch_guard_stop(&guard);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int server_process_start(const struct server_launch *launch, pid_t *process, int *control) {
  int ends[2] = {-1, -1};
  int error = socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0
                  ? spawn(launch, ends[1], process)
                  : errno;
  if (ends[1] >= 0)
    close(ends[1]);
  *control = ends[0];
  *process = error ? 0 : *process;
  return error;
}

// A server ends once all its descendants have ended, and that closes its socket. A server that does
// not end in time is killed.
void server_process_end(pid_t process, int control) {
  const double patience_seconds = 1;
  if (!process)
    return;
  shutdown(control, SHUT_WR);
  if (cancel_wait(NULL, control, clock_seconds() + patience_seconds) == WAIT_LATE)
    kill(-process, SIGKILL);
  (void)TEMP_FAILURE_RETRY(waitpid(process, NULL, 0));
}
