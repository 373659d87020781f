#include "compiler/warm_tool.h"

#include "compiler/process_compiler.h"
#include "process/server_process.h"
#include "support/clock.h"
#include "syntax/command_flags.h"

#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum readiness { STARTING, SERVING, DECLINED };

struct warm_tool {
  struct compiler cold;
  const struct command *command;
  struct compile_options options;
  struct list arguments;
  pid_t process;
  int control;
  pthread_mutex_t lock;
  _Atomic enum readiness readiness;
};

struct warm_tool *warm_tool_start(const struct warm_request *request) {
  struct warm_tool *tool = xcalloc(1, sizeof *tool);
  *tool = (struct warm_tool){*request->compiler, request->command, *request->options,
                             .lock = PTHREAD_MUTEX_INITIALIZER};
  FREED_BY(command_free) struct command command = command_copy(request->command);
  if (*tool->options.shortcuts.stop_after)
    flags_set_value(&command.flags, "stop-after", tool->options.shortcuts.stop_after);
  process_compiler_program(request->compiler, &command, request->options, &tool->arguments);
  FREED char *library = xformat("%s/fork-server.so", request->engine_folder);
  // For each MIR file, llc makes and frees a table of all its opcodes.
  struct server_launch launch = {tool->arguments.items, library, -1,
                                 command.tool == TOOL_LLC_ON_MIR};
  if (server_process_start(&launch, &tool->process, &tool->control))
    tool->readiness = DECLINED;
  return tool;
}

static struct process_result fork_test(struct warm_tool *tool, const struct text *module,
                                       const struct compile_options *options,
                                       const struct cancel *cancel) {
  FREED_BY(list_free) struct list arguments = {0};
  struct program program =
      process_compiler_program(&tool->cold, tool->command, options, &arguments);
  program.fork_server = &tool->control;
  program.stack_limit_kb = options->shortcuts.stack_limit_kb;
  program.input = module;
  program.cancel = cancel;
  return program_run(&program);
}

// A program that cannot serve reads an empty input and ends, without a greeting. One that could
// only fail would keep every candidate.
static enum readiness await_server(struct warm_tool *tool, const struct cancel *cancel) {
  const double usual_patience_seconds = 20;
  double timeout = tool->options.limits.timeout_seconds;
  enum wait_result waited = cancel_wait(
      cancel, tool->control, clock_seconds() + (timeout > 0 ? timeout : usual_patience_seconds));
  if (waited != WAIT_READY || recv(tool->control, &(char){0}, 1, MSG_PEEK) != 1)
    return waited == WAIT_CANCELLED ? STARTING : DECLINED;
  FREED_BY(process_result_free)
  struct process_result empty = fork_test(tool, &(struct text){0}, &tool->options, cancel);
  if (!process_succeeded(&empty))
    return cancel_is_fired(cancel) ? STARTING : DECLINED;
  (void)!recv(tool->control, &(char){0}, 1, 0);
  return SERVING;
}

static bool serves(struct warm_tool *tool, const struct cancel *cancel) {
  pthread_mutex_lock(&tool->lock);
  if (tool->readiness == STARTING)
    tool->readiness = await_server(tool, cancel);
  pthread_mutex_unlock(&tool->lock);
  return tool->readiness == SERVING;
}

static void run(const struct compiler *compiler, struct candidate *candidate,
                const struct compile_options *options, const struct cancel *cancel,
                struct compilation *compilation) {
  struct warm_tool *tool = compiler->state;
  job_close(&candidate->job);
  bool fits = candidate->testcase.command == tool->command &&
              options->output == tool->options.output &&
              options->backtrace != BACKTRACE_SYMBOLIZED &&
              strcmp(options->shortcuts.stop_after, tool->options.shortcuts.stop_after) == 0;
  if (fits && serves(tool, cancel))
    compilation->result = fork_test(tool, candidate->module, options, cancel);
  if (compilation->result.kind == PROCESS_NOT_RUN) {
    process_result_free(&compilation->result);
    tool->cold.kind->run(&tool->cold, candidate, options, cancel, compilation);
  }
}

struct compiler warm_tool_compiler(struct warm_tool *tool) {
  static const struct compiler_kind kind = {.run = run};
  struct compiler compiler = tool->cold;
  compiler.kind = &kind;
  compiler.state = tool;
  return compiler;
}

bool warm_tool_has_served(struct warm_tool *tool) {
  return tool && tool->readiness == SERVING;
}

void warm_tool_free(struct warm_tool *tool) {
  if (!tool)
    return;
  if (tool->process && tool->readiness != SERVING) // it may be anything, and watch no socket
    kill(-tool->process, SIGKILL);
  server_process_end(tool->process, tool->control);
  if (tool->control >= 0)
    close(tool->control);
  list_free(&tool->arguments);
  free(tool);
}
