#include "toolchain/job.h"

#include "diagnostics/classify.h"
#include "process/system_limits.h"
#include "support/clock.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MAX_DIAGNOSTICS_BYTES = 64 << 20 };
// Replacing a reusable child costs more than the rest of a short test, so a cancelled test may run
// on until it is this old.
static const double short_test_seconds = 0.02;

// Creates the child's standard error. It is a file in memory rather than a pipe, because LLVM
// prints in hundreds of tiny writes, and none of them should wake a thread. The file's size is
// sealed, so the writes of a flood simply fail.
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

// Removes a child from the pool, and returns it as a job that starts now.
static struct job take_idle(struct idle_children *idle, size_t index) {
  struct job job = idle->jobs.items[index];
  memmove(&idle->jobs.items[index], &idle->jobs.items[index + 1],
          (--idle->jobs.count - index) * sizeof job);
  job.is_reusable = false;
  job.started = clock_seconds();
  return job;
}

// The lookup starts with the child that worked last, which has the most of LLVM in its page tables.
bool job_resume(struct job *job, struct idle_children *idle, uint64_t key) {
  if (!idle)
    return false;
  pthread_mutex_lock(&idle->lock);
  size_t found = idle->jobs.count;
  while (found && idle->jobs.items[found - 1].key != key)
    found--;
  if (found)
    *job = take_idle(idle, found - 1);
  pthread_mutex_unlock(&idle->lock);
  return found;
}

void job_fork(struct job *job, const struct fork_server *server, struct idle_children *home,
              uint64_t key) {
  int channel[2] = {-1, -1}, control[2] = {-1, -1}, lifeline[2] = {-1, -1};
  int diagnostics = open_diagnostics();
  bool has_descriptors = diagnostics >= 0 &&
                         socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) == 0 &&
                         socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 &&
                         pipe2(lifeline, O_CLOEXEC) == 0;
  int error = has_descriptors ? 0 : errno;
  // If no call is sent, closing the child's ends below makes job_next() report JOB_GONE.
  if (has_descriptors && server->is_open) {
    int child_ends[CALL_DESCRIPTORS] = {[CALL_CHANNEL] = channel[1],
                                        [CALL_DIAGNOSTICS] = diagnostics,
                                        [CALL_LIFELINE] = lifeline[0],
                                        [CALL_CONTROL] = control[1]};
    call_send(server->control, child_ends, CALL_DESCRIPTORS);
  }
  close_all((int[]){channel[1], control[1], lifeline[0]}, 3);
  *job = (struct job){.is_open = true,
                      .channel = channel[0],
                      .diagnostics = diagnostics,
                      .child = {.is_open = true, .control = control[0], .lifeline = lifeline[1]},
                      .home = home,
                      .key = key,
                      .started = clock_seconds(),
                      .error = error};
}

void job_open_inline(struct job *job, const struct fork_server *server) {
  int channel[2] = {-1, -1};
  if (server->is_open) {
    // A server that has missed a message would go on with another module than the driver's.
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel) != 0)
      system_limit_give_up("open a descriptor", errno);
    call_send(server->control, &channel[1], 1);
    close(channel[1]);
  }
  *job = (struct job){.is_open = true, .channel = channel[0], .diagnostics = -1};
}

void job_send(struct job *job, const struct message *messages, size_t count) {
  job->is_reusable = false;
  messages_send(job->channel, messages, count); // job_next() reports a failure as JOB_GONE.
}

enum job_event job_next(struct job *job, double deadline, const struct cancel *cancel,
                        struct reply *reply, struct text *text) {
  if (job->channel < 0)
    return JOB_GONE;
  enum wait_result waited = cancel_wait(cancel, job->channel, deadline);
  // A job with a home has a reusable child, which is saved if its reply comes soon.
  if (waited == WAIT_CANCELLED && job->home &&
      cancel_wait(NULL, job->channel, job->started + short_test_seconds) == WAIT_READY)
    waited = WAIT_READY;
  if (waited != WAIT_READY)
    return waited == WAIT_LATE ? JOB_LATE : JOB_CANCELLED;
  if (!reply_receive(job->channel, reply, text))
    return JOB_GONE;
  job->is_reusable = reply->is_reusable;
  job->error = reply->kind == REPLY_NOT_FORKED ? (int)reply->count : 0;
  return job->error ? JOB_GONE : JOB_REPLIED;
}

// Sets the problem from what a dying child printed before its stack dump, and returns false.
static bool explain_death(const struct job *job, struct problem *problem) {
  FREED_BY(text_free) struct text printed = {0};
  job_read_diagnostics(job, &printed);
  const char *fatal = after_prefix(printed.data, "LLVM ERROR: ");
  int length = (int)strcspn(fatal ? fatal : printed.data, "\n");
  // LLVM speaks of a subarch if the triple itself names a GPU and -mcpu names another. Output that
  // starts with "0  " or "PLEASE " is a bare crash report, with no message to quote.
  if (fatal && strstr(fatal, " for subarch "))
    problem_set(problem, PROBLEM_BAD_TARGET,
                xformat("%.*s: that triple names another GPU; to change the GPU, give -mtriple too",
                        length, fatal));
  else if (fatal)
    problem_set(problem, line_blames_flag(fatal) ? PROBLEM_BAD_FLAG : PROBLEM_CRASH,
                xformat("LLVM refuses it: %.*s", length, fatal));
  else if (!length || starts_with(printed.data, "0  ") || starts_with(printed.data, "PLEASE "))
    problem_set(problem, PROBLEM_CRASH, xstrdup("LLVM cannot read it, and crashed trying"));
  else
    problem_set(problem, PROBLEM_CRASH, xformat("LLVM cannot read it: %.*s", length, printed.data));
  return false;
}

bool job_check_resources(const struct job *job, struct problem *problem) {
  off_t written = lseek(job->diagnostics, 0, SEEK_CUR);
  int error = job->error                                                ? job->error
              : written >= 0 && system_limit_cuts_file((size_t)written) ? EFBIG
                                                                        : 0;
  if (!error)
    return true;
  FREED char *why = error_describe(error);
  return FAIL_WITH(problem, PROBLEM_NO_RESOURCE, "%s: %s",
                   job->error ? "cannot start a process for LLVM" : "cannot keep LLVM's messages",
                   why);
}

bool job_expect(struct job *job, enum reply_kind expected, double deadline,
                const struct cancel *cancel, struct reply *reply, struct text *text,
                struct problem *problem) {
  enum job_event event = job_next(job, deadline, cancel, reply, text);
  if (event == JOB_REPLIED && reply->kind == expected)
    return true;
  // A limit of the system comes first among the explanations, because it is no fault of the module.
  if (!job_check_resources(job, problem))
    return false;
  if (event == JOB_REPLIED && reply->kind == REPLY_PROBLEM)
    return problem_set(problem, reply->problem, xstrdup(text->data));
  if (event == JOB_LATE || (event == JOB_REPLIED && reply->ended.kind == PROCESS_TIMED_OUT))
    return problem_set(problem, PROBLEM_CRASH, xstrdup("LLVM does not finish reading it"));
  if (event == JOB_REPLIED)
    return explain_death(job, problem);
  return problem_set(
      problem, PROBLEM_NOT_RUN,
      xstrdup(event == JOB_GONE ? "the process that runs LLVM died" : "it was stopped"));
}

void job_read_diagnostics(const struct job *job, struct text *diagnostics) {
  // The child shares the file's offset, so the offset tells how much the child has written.
  off_t written = lseek(job->diagnostics, 0, SEEK_CUR);
  size_t length = written > 0 ? (size_t)written : 0;
  text_truncate(diagnostics, 0);
  ssize_t got = pread(job->diagnostics, text_extend(diagnostics, length), length, 0);
  text_truncate(diagnostics, got > 0 ? (size_t)got : 0);
}

struct fork_server job_keep_server(struct job *job) {
  struct fork_server server = job->child;
  job->child.is_open = false;
  job_close(job);
  return server;
}

void job_close(struct job *job) {
  struct idle_children *home = job->home;
  if (job->is_open && job->is_reusable && home) {
    pthread_mutex_lock(&home->lock);
    ARRAY_PUSH(home->jobs, *job);
    // If the pool is now too full, its oldest child takes this job's place and is killed below.
    *job = home->limit && home->jobs.count > home->limit ? take_idle(home, 0) : (struct job){0};
    pthread_mutex_unlock(&home->lock);
  }
  if (job->is_open) {
    fork_server_close(&job->child);
    close_all((int[]){job->channel, job->diagnostics}, 2);
  }
  *job = (struct job){0};
}

void idle_children_end(struct idle_children *idle) {
  while (idle->jobs.count) {
    struct job job = take_idle(idle, idle->jobs.count - 1);
    job_close(&job);
  }
  free(idle->jobs.items);
  idle->jobs.items = NULL;
}

// A poll that asks for no events still reports a hang-up, which means that the server has died.
bool fork_server_is_alive(const struct fork_server *server) {
  return server->is_open && poll(&(struct pollfd){.fd = server->control}, 1, 0) == 0;
}

void fork_server_close(struct fork_server *server) {
  if (server->is_open)
    close_all((int[]){server->lifeline, server->control}, 2);
  server->is_open = false;
}
