// A job is the work of one child that an engine's fork server has forked. This file is the driver's
// end of a job: it starts the child, sends it messages, reads its replies, and keeps it for reuse.
// protocol/messages.h describes the messages and the descriptors.
#pragma once

#include "process/cancel.h"
#include "protocol/messages.h"
#include "support/memory.h"

#include <pthread.h>

// A process that forks on request. A zeroed structure stands for a server that is not running.
struct fork_server {
  bool is_open;
  int control, lifeline;
};

struct job {
  // `is_reusable` means that the child's last reply declared it fit for another job.
  bool is_open, is_reusable;
  int channel, diagnostics;
  struct fork_server child;
  struct idle_children *home; // The pool that keeps the child after the job, or NULL.
  // The pool gives the child only to a job with the same key, which is a hash of the child's LLVM
  // options or of its shortcuts.
  uint64_t key;
  double started;
  int error; // The error number that kept the job from starting, or 0.
};

// A pool of children that wait for another job. Zero-initialize it. Any thread may use it.
struct idle_children {
  pthread_mutex_t lock;
  ARRAY(struct job) jobs; // The child that has been idle longest comes first.
  size_t limit;           // The most children that the pool keeps, or 0 for no limit.
};

// Starts a job in an idle child that has this key. Returns false if there is no such child. `idle`
// may be NULL.
bool job_resume(struct job *job, struct idle_children *idle, uint64_t key);
// Asks the server to fork a child for a new job, and does not wait for the child. A job that could
// not start has no replies. `home` may be NULL.
void job_fork(struct job *job, const struct fork_server *server, struct idle_children *home,
              uint64_t key);
// Opens a job that the server does itself, without forking. Later calls to the server wait until
// the job is closed.
void job_open_inline(struct job *job, const struct fork_server *server);
void job_send(struct job *job, const struct message *messages, size_t count);

enum job_event { JOB_REPLIED, JOB_GONE, JOB_LATE, JOB_CANCELLED };
// Waits for the job's next reply. A deadline of 0 means no deadline.
enum job_event job_next(struct job *job, double deadline, const struct cancel *cancel,
                        struct reply *reply, struct text *text);
// Waits for the job's next reply. Returns false and sets `problem` unless a reply of the expected
// kind arrives.
bool job_expect(struct job *job, enum reply_kind expected, double deadline,
                const struct cancel *cancel, struct reply *reply, struct text *text,
                struct problem *problem);
// Returns false and sets `problem` if a limit of the system has kept the job from starting, or has
// cut off the child's diagnostics.
bool job_check_resources(const struct job *job, struct problem *problem);
// Stores what the child has printed on standard error.
void job_read_diagnostics(const struct job *job, struct text *diagnostics);
// Closes a job that was sent MESSAGE_SERVE, and returns its child, which lives on as a fork server.
struct fork_server job_keep_server(struct job *job);
// Closes the job. The child goes to the job's pool if there is one and the child can be reused;
// otherwise the child is killed.
void job_close(struct job *job);

// Kills all children of the pool. No other thread may be using the pool.
void idle_children_end(struct idle_children *idle);
bool fork_server_is_alive(const struct fork_server *server);
void fork_server_close(struct fork_server *server);
