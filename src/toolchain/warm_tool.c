#include "toolchain/warm_tool.h"

#include "process/server_process.h"
#include "protocol/fork_call.h"
#include "support/clock.h"
#include "support/file.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum readiness { STARTING, SERVING, DECLINED };

struct warm_tool {
  pid_t process;
  int control;
  pthread_mutex_t lock;
  enum readiness readiness;
};

bool warm_tool_may_use_preamble(const struct tool_run *run, const struct text *module) {
  // The preamble's function goes through the passes too, and may show in all that they print.
  return run->request->fidelity == RUN_FAST && run->request->output != OUTPUT_READ &&
         run->request->extent == TO_FIRST_ERROR && module->length < ROOM_BYTES &&
         command_form(run->command)->may_follow_preamble(module);
}

// Returns a file in memory with the layout of protocol/fork_call.h, or -1.
static int open_padded_input(const char *preamble) {
  FREED char *bytes = xcalloc(PADDED_INPUT_BYTES, 1);
  // The parser looks a few bytes past the preamble's end before it builds the tables.
  enum { SLACK_BYTES = 16 };
  memset(bytes, ' ', PADDED_INPUT_BYTES);
  FREED char *lines = xformat("\n%s%*s", preamble, SLACK_BYTES, "\n");
  size_t length = strlen(lines);
  // NOLINTNEXTLINE(bugprone-not-null-terminated-result)
  memcpy(bytes + PREAMBLE_BYTES - length, lines, length);
  int file = memfd_create("preamble", MFD_CLOEXEC);
  if (file >= 0 && !file_write_all(file, bytes, PADDED_INPUT_BYTES)) {
    close(file);
    return -1;
  }
  return file;
}

struct warm_tool *warm_tool_start(const struct tool_run *run, const char *stop_after,
                                  const char *preamble, const char *folder) {
  struct warm_tool *tool = xcalloc(1, sizeof *tool);
  *tool = (struct warm_tool){.control = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
  FREED_BY(list_free) struct list arguments = {0};
  tool_run_program(run, stop_after, &arguments);
  FREED char *library = xformat("%s/%sfork-server.so", folder, preamble ? "late-" : "");
  int input = preamble ? open_padded_input(preamble) : -1;
  if (preamble)
    list_add(&arguments, "/dev/stdin"); // llc would not map a file that is named "-".
  // llc frees a large table for each MIR file that it reads. The format says so, and the server's
  // malloc is then tuned to make that cheap.
  struct server_launch launch = {.arguments = arguments.items,
                                 .preload = library,
                                 .input = preamble ? &input : NULL,
                                 .errors = -1,
                                 .frees_many_blocks =
                                     !preamble && command_form(run->command)->frees_many_blocks};
  if ((preamble && input < 0) || server_process_start(&launch, &tool->process, &tool->control))
    tool->readiness = DECLINED;
  if (input >= 0)
    close(input);
  return tool;
}

static struct process_result fork_test(struct warm_tool *tool, const struct tool_run *run,
                                       uint64_t stack_limit_kb, const struct text *module,
                                       const struct cancel *cancel) {
  FREED_BY(list_free) struct list arguments = {0};
  struct program program = tool_run_program(run, /*stop_after=*/"", &arguments);
  program.fork_server = &tool->control;
  program.stack_limit_kb = stack_limit_kb;
  program.processor_seconds = budget_limits(&run->request->budget).processor_seconds;
  program.input = module;
  program.cancel = cancel;
  return program_run(&program);
}

// Waits for the tool's greeting, and returns whether the tool can act as a fork server. A program
// that cannot do so reads an empty input and ends without a greeting. A server must also compile an
// empty module, because a server that always fails would make every candidate interesting.
static enum readiness await_server(struct warm_tool *tool, const struct tool_run *run,
                                   const struct cancel *cancel) {
  const double usual_patience_seconds = 20;
  double timeout = run->request->budget.seconds;
  enum wait_result waited =
      cancel_wait(cancel, tool->control,
                  clock_seconds() + (isfinite(timeout) ? timeout : usual_patience_seconds));
  // The greeting is only peeked at, so that the next caller finds it again if this one is
  // cancelled.
  if (waited != WAIT_READY || recv(tool->control, &(char){0}, 1, MSG_PEEK) != 1)
    return waited == WAIT_CANCELLED ? STARTING : DECLINED;
  FREED_BY(process_result_free)
  struct process_result empty =
      fork_test(tool, run, /*stack_limit_kb=*/0, &(struct text){0}, cancel);
  if (!process_succeeded(&empty))
    return cancel_is_fired(cancel) ? STARTING : DECLINED;
  (void)!recv(tool->control, &(char){0}, 1, 0);
  return SERVING;
}

struct process_result warm_tool_run(struct warm_tool *tool, const struct tool_run *run,
                                    uint64_t stack_limit_kb, const struct text *module,
                                    const struct cancel *cancel) {
  pthread_mutex_lock(&tool->lock);
  if (tool->readiness == STARTING)
    tool->readiness = await_server(tool, run, cancel);
  bool serves = tool->readiness == SERVING;
  pthread_mutex_unlock(&tool->lock);
  return serves ? fork_test(tool, run, stack_limit_kb, module, cancel)
                : (struct process_result){.kind = PROCESS_NOT_RUN};
}

void warm_tool_free(struct warm_tool *tool) {
  if (!tool)
    return;
  // A process that has never served may be any program, which would not notice that its socket
  // closes.
  if (tool->process && tool->readiness != SERVING)
    kill(-tool->process, SIGKILL);
  server_process_end(tool->process, tool->control);
  if (tool->control >= 0)
    close(tool->control);
  free(tool);
}
