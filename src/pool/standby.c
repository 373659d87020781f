#include "pool/standby.h"

#include "pool/pool.h"
#include "support/clock.h"
#include "support/list.h"
#include "support/memory.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static const double patience_seconds = 1;

struct standby {
  struct list arguments;
  struct program program;
  int ends[2]; // the program's, and ours
  pthread_t thread;
  struct cancel cancel, ended;
  struct ending ending;
  bool is_used;
};

static void *run(void *argument) {
  struct standby *standby = argument;
  program_run(&standby->program, &standby->ending);
  cancel_fire(&standby->ended);
  return NULL;
}

struct standby *standby_start(const struct program *program) {
  struct standby *standby = xcalloc(1, sizeof *standby);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, standby->ends) != 0) {
    free(standby);
    return NULL;
  }
  for (char *const *argument = program->arguments; *argument; argument++)
    list_add(&standby->arguments, *argument);
  cancel_init(&standby->cancel);
  cancel_init(&standby->ended);
  standby->program = (struct program){.arguments = standby->arguments.items,
                                      .input_descriptor = &standby->ends[0],
                                      .has_said_enough = program->has_said_enough,
                                      .memory_limit_mb = program->memory_limit_mb,
                                      .cancel = &standby->cancel.is_fired};
  thread_start(&standby->thread, run, standby);
  return standby;
}

bool standby_run(struct standby *standby, const struct text *input, const struct cancel *cancel,
                 struct ending *ending) {
  if (standby->is_used || cancel_is_fired(&standby->ended))
    return false;
  standby->is_used = true;
  ssize_t sent = send(standby->ends[1], input->data, input->length, MSG_DONTWAIT | MSG_NOSIGNAL);
  if (sent != (ssize_t)input->length || shutdown(standby->ends[1], SHUT_WR) != 0 ||
      cancel_wait(cancel, standby->ended.descriptor, clock_seconds() + patience_seconds) !=
          WAIT_READY ||
      !cancel_is_fired(&standby->ended) || standby->ending.kind == ENDING_NOT_RUN) {
    cancel_fire(&standby->cancel);
    return false;
  }
  *ending = standby->ending;
  standby->ending = (struct ending){0};
  return true;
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
  ending_free(&standby->ending);
  list_free(&standby->arguments);
  free(standby);
}
