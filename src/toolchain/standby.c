#include "toolchain/standby.h"

#include "process/thread_pool.h"
#include "support/clock.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static const double patience_seconds = 1;

struct standby {
  struct list arguments;
  struct program program;
  int ends[2]; // The two ends of the tool's standard input: first the tool's, then the driver's.
  pthread_t thread;
  struct cancel cancel, ended;
  struct process_result result;
};

static void *run_program(void *argument) {
  struct standby *standby = argument;
  standby->result = program_run(&standby->program);
  cancel_fire(&standby->ended);
  return NULL;
}

struct standby *standby_start(const struct tool_run *run) {
  struct standby *standby = xcalloc(1, sizeof *standby);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, standby->ends) != 0) {
    free(standby);
    return NULL;
  }
  cancel_init(&standby->cancel);
  cancel_init(&standby->ended);
  standby->program = tool_run_program(run, /*stop_after=*/"", &standby->arguments);
  standby->program.input_descriptor = &standby->ends[0];
  standby->program.timeout_seconds = NO_LIMIT; // The time limit starts in feed().
  standby->program.cancel = &standby->cancel;
  thread_start(&standby->thread, run_program, standby);
  return standby;
}

// Sends the input to the waiting tool. Returns whether the tool has run to its end within
// `seconds`.
static bool feed(struct standby *standby, const struct text *input, double seconds,
                 const struct cancel *cancel) {
  // The send must not block, so a module that does not fit into the socket is given up.
  int ours = standby->ends[1];
  return !cancel_is_fired(&standby->ended) &&
         send(ours, input->data, input->length, MSG_DONTWAIT | MSG_NOSIGNAL) ==
             (ssize_t)input->length &&
         shutdown(ours, SHUT_WR) == 0 &&
         cancel_wait(cancel, standby->ended.descriptor, clock_seconds() + seconds) == WAIT_READY &&
         cancel_is_fired(&standby->ended) && standby->result.kind != PROCESS_NOT_RUN;
}

struct process_result standby_run(struct standby *standby, const struct text *module,
                                  const struct budget *budget, const struct cancel *cancel) {
  if (!feed(standby, module, fmin(patience_seconds, budget->seconds), cancel))
    return (struct process_result){.kind = PROCESS_NOT_RUN};
  struct process_result result = standby->result;
  standby->result = (struct process_result){0};
  return result;
}

void standby_free(struct standby *standby) {
  if (!standby)
    return;
  cancel_fire(&standby->cancel);
  pthread_join(standby->thread, NULL);
  close(standby->ends[0]);
  close(standby->ends[1]);
  cancel_free(&standby->cancel);
  cancel_free(&standby->ended);
  process_result_free(&standby->result);
  list_free(&standby->arguments);
  free(standby);
}
