// The driver's end of one forked engine process; see protocol/messages.h.
#pragma once

#include "process/cancel.h"
#include "protocol/messages.h"
#include "support/memory.h"

#include <pthread.h>

// A process that forks on request. Zero is a server that does not run.
struct fork_server {
  bool is_open;
  int control, lifeline;
};

struct job {
  bool is_open, can_go_on;
  int channel, diagnostics;
  struct fork_server child;
  struct idle_children *home; // where its child goes afterwards, or NULL
  uint64_t key;               // there: a hash of the LLVM options that the child has taken
  double started;
  int error; // why it could not start, or 0
};

// Children that wait for another job. Zero-initialize. Safe in any thread.
struct idle_children {
  pthread_mutex_t lock;
  ARRAY(struct job) jobs; // oldest first
  size_t limit;           // or 0
};

// Takes over an idle child with this key, if there is one. `idle` may be NULL.
bool job_resume(struct job *job, struct idle_children *idle, uint64_t key);
// It does not wait. A job that could not start has no replies. `home` may be NULL.
void job_fork(struct job *job, const struct fork_server *server, struct idle_children *home,
              uint64_t key);
// A job that the server does itself. Later calls wait until it is closed.
void job_open_inline(struct job *job, const struct fork_server *server);
void job_send(struct job *job, const struct message *messages, size_t count);

enum job_event { JOB_REPLIED, JOB_GONE, JOB_LATE, JOB_CANCELLED };
enum job_event job_next(struct job *job, double deadline, const struct cancel *cancel,
                        struct reply *reply, struct text *text);
// The next reply; if it is not of the expected kind, false and the reason.
bool job_expect(struct job *job, enum reply_kind expected, double deadline,
                const struct cancel *cancel, struct reply *reply, struct text *text,
                struct problem *problem);
// False if a limit of the system has kept the job from starting, or has cut off its messages.
bool job_check_resources(const struct job *job, struct problem *problem);
// What the process has printed on standard error.
void job_read_diagnostics(const struct job *job, struct text *diagnostics);
// After MESSAGE_SERVE: ends the job, and keeps its process.
struct fork_server job_keep_server(struct job *job);
// Kills the process, unless it can go on and has a home.
void job_close(struct job *job);

void idle_children_dismiss(struct idle_children *idle);
bool fork_server_is_alive(const struct fork_server *server);
void fork_server_close(struct fork_server *server);
