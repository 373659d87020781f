// The kind of child that a real llc or opt forks when it acts as a fork server; see child.h and
// protocol/fork_call.h.
#include "process/child.h"

#include "process/program.h"
#include "protocol/fork_call.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

// Asks the server to fork a child with our streams. The supervision socket doubles as the exit
// event, because the server sends the child's status through it.
static int start(struct child *child) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return errno;
  struct fork_limits limits = {child->data_limit, child->program->stack_limit_kb << 10,
                               (uint64_t)(child->program->processor_seconds * 1e6)};
  int call[] = {[FORK_INPUT] = child->descriptors[INPUT],
                [FORK_OUTPUT] = child->descriptors[STDOUT_WRITE],
                [FORK_ERRORS] = child->descriptors[STDERR_WRITE],
                [FORK_SUPERVISION] = ends[1]};
  child->descriptors[EXIT_EVENT] = ends[0];
  bool is_sent = send(ends[0], &limits, sizeof limits, MSG_NOSIGNAL) > 0 &&
                 call_send(*child->program->fork_server, call, FORK_DESCRIPTORS);
  int reason = is_sent ? 0 : errno;
  close(ends[1]);
  return reason;
}

static void ask_for_signal(const struct child *child, int number) {
  send(child->descriptors[EXIT_EVENT], &number, sizeof number, MSG_NOSIGNAL | MSG_DONTWAIT);
}

// This function does not wait. A child that has not ended by itself is left for the server to reap,
// so that no test waits for a kill.
static bool reap(const struct child *child, struct child_end *end) {
  ssize_t length;
  // If the server has not read a request for a signal, ECONNRESET arrives before the status.
  do
    length = recv(child->descriptors[EXIT_EVENT], end, sizeof *end, MSG_DONTWAIT);
  while (length < 0 && errno == ECONNRESET);
  return length == sizeof *end;
}

const struct child_kind forked_child = {start, ask_for_signal, reap};
