// The driver's end of one forked engine process; see support/protocol.h.
#pragma once

#include "pool/cancel.h"
#include "support/protocol.h"

// A process that forks on request. Zero is a server that does not run.
struct server {
  bool is_open;
  int control, lifeline;
};

struct job {
  bool is_open;
  int channel, diagnostics;
  struct server child;
  uint64_t options; // a hash of the LLVM options that a child which stays has taken
};

// Only this touches the server, and it does not wait. A job that could not start has no replies.
void job_open(struct job *job, const struct server *server);
void job_send(const struct job *job, const struct request *request);

enum job_event { JOB_REPLIED, JOB_GONE, JOB_LATE, JOB_CANCELLED };
enum job_event job_next(const struct job *job, double deadline, const struct cancel *cancel,
                        struct reply_header *reply, struct text *text);
// What the process has printed on standard error.
void job_read_diagnostics(const struct job *job, struct text *diagnostics);
// After REPLY_SERVING: ends the job, and keeps its process.
struct server job_keep_server(struct job *job);
// Kills the process, if it still lives.
void job_close(struct job *job);

// A job that the server does itself; see CALL_INLINE.
void job_start_inline(struct job *job, const struct server *server, const struct request *request);

bool server_is_alive(const struct server *server);
void server_close(struct server *server);
