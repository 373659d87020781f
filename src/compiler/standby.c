#include "compiler/standby.h"

#include "compiler/process_compiler.h"
#include "process/thread_pool.h"
#include "support/clock.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static const double patience_seconds = 1;

struct standby {
  struct compiler compiler;
  struct list arguments;
  struct program program;
  int ends[2]; // the program's, and ours
  pthread_t thread;
  struct cancel cancel, ended;
  struct process_result result;
  atomic_bool is_used;
};

static void *run_program(void *argument) {
  struct standby *standby = argument;
  standby->result = program_run(&standby->program);
  cancel_fire(&standby->ended);
  return NULL;
}

struct standby *standby_start(const struct compiler *compiler, const struct command *command,
                              const struct compile_options *options) {
  struct standby *standby = xcalloc(1, sizeof *standby);
  if (compiler->kind->is_engine ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, standby->ends) != 0) {
    free(standby);
    return NULL;
  }
  cancel_init(&standby->cancel);
  cancel_init(&standby->ended);
  standby->compiler = *compiler;
  standby->program = process_compiler_program(compiler, command, options, &standby->arguments);
  standby->program.input_descriptor = &standby->ends[0];
  standby->program.timeout_seconds = 0;
  standby->program.cancel = &standby->cancel;
  thread_start(&standby->thread, run_program, standby);
  return standby;
}

static bool feed(struct standby *standby, const struct text *input, const struct cancel *cancel) {
  int ours = standby->ends[1];
  return !atomic_exchange(&standby->is_used, 1) && !cancel_is_fired(&standby->ended) &&
         send(ours, input->data, input->length, MSG_DONTWAIT | MSG_NOSIGNAL) ==
             (ssize_t)input->length &&
         shutdown(ours, SHUT_WR) == 0 &&
         cancel_wait(cancel, standby->ended.descriptor, clock_seconds() + patience_seconds) ==
             WAIT_READY &&
         cancel_is_fired(&standby->ended) && standby->result.kind != PROCESS_NOT_RUN;
}

static void run(const struct compiler *compiler, struct candidate *candidate,
                const struct compile_options *options, const struct cancel *cancel,
                struct compilation *compilation) {
  struct standby *standby = compiler->state;
  if (feed(standby, candidate->module, cancel)) {
    compilation->result = standby->result;
    standby->result = (struct process_result){0};
  } else {
    cancel_fire(&standby->cancel);
    standby->compiler.kind->run(&standby->compiler, candidate, options, cancel, compilation);
  }
}

struct compiler standby_compiler(struct standby *standby) {
  static const struct compiler_kind kind = {.run = run};
  struct compiler compiler = standby->compiler;
  compiler.kind = &kind;
  compiler.state = standby;
  return compiler;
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
