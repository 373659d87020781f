#include "pool/job.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_DIAGNOSTICS_BYTES = 64 << 20 };

// A file in memory, not a pipe: LLVM prints in hundreds of tiny writes, and none should wake a
// thread. Its size is sealed, so a flood of output just fails.
static int open_diagnostics(void) {
  int file = memfd_create("diagnostics", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (file >= 0 && ftruncate(file, MAX_DIAGNOSTICS_BYTES) == 0)
    fcntl(file, F_ADD_SEALS, F_SEAL_GROW);
  return file;
}

static void close_all(const int *descriptors, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (descriptors[i] >= 0)
      close(descriptors[i]);
}

void job_open(struct job *job, const struct server *server) {
  int channel[2] = {-1, -1}, control[2] = {-1, -1}, lifeline[2] = {-1, -1};
  int diagnostics = open_diagnostics();
  if (server->is_open && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
      socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
      pipe2(lifeline, O_CLOEXEC) == 0) {
    int theirs[CALL_DESCRIPTORS] = {[CALL_CHANNEL] = channel[1],
                                    [CALL_DIAGNOSTICS] = diagnostics,
                                    [CALL_LIFELINE] = lifeline[0],
                                    [CALL_CONTROL] = control[1]};
    call_send(server->control, CALL_JOB, theirs, CALL_DESCRIPTORS);
  }
  close_all((int[]){channel[1], control[1], lifeline[0]}, 3);
  *job = (struct job){true, channel[0], diagnostics, {true, control[0], lifeline[1]}, 0};
}

void job_send(const struct job *job, const struct request *request) {
  request_send(job->channel, request); // a failure shows as JOB_GONE
}

void job_start_inline(struct job *job, const struct server *server, const struct request *request) {
  int channel[2] = {-1, -1};
  if (server->is_open && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0) {
    call_send(server->control, CALL_INLINE, &channel[1], 1);
    close(channel[1]);
    request_send(channel[0], request);
  }
  *job = (struct job){.is_open = true, .channel = channel[0], .diagnostics = -1};
}

enum job_event job_next(const struct job *job, double deadline, const struct cancel *cancel,
                        struct reply_header *reply, struct text *text) {
  if (job->channel < 0)
    return JOB_GONE;
  enum wait_result waited = cancel_wait(cancel, job->channel, deadline);
  if (waited != WAIT_READY)
    return waited == WAIT_LATE ? JOB_LATE : JOB_CANCELLED;
  return reply_receive(job->channel, reply, text) ? JOB_REPLIED : JOB_GONE;
}

void job_read_diagnostics(const struct job *job, struct text *diagnostics) {
  off_t written = lseek(job->diagnostics, 0, SEEK_CUR); // the offset is shared with the writer
  size_t length = written > 0 ? (size_t)written : 0;
  text_truncate(diagnostics, 0);
  ssize_t got = pread(job->diagnostics, text_extend(diagnostics, length), length, 0);
  text_truncate(diagnostics, got > 0 ? (size_t)got : 0);
}

struct server job_keep_server(struct job *job) {
  struct server server = job->child;
  job->child.is_open = false;
  job_close(job);
  return server;
}

void job_close(struct job *job) {
  if (!job->is_open)
    return;
  server_close(&job->child);
  close_all((int[]){job->channel, job->diagnostics}, 2);
  job->is_open = false;
}

bool server_is_alive(const struct server *server) {
  return server->is_open && poll(&(struct pollfd){.fd = server->control}, 1, 0) == 0;
}

void server_close(struct server *server) {
  if (server->is_open)
    close_all((int[]){server->lifeline, server->control}, 2);
  server->is_open = false;
}
