#include "toolchain/process_run.h"

#include "diagnostics/assertion.h"
#include "syntax/command_flags.h"
#include "toolchain/clang_arguments.h"

#include <string.h>

enum { SEARCHED_BYTES = 1 << 16 };

// Whether the tool has printed a fatal error and begun its backtrace, so that it may be killed.
// Naming the stack frames takes llc longer than everything else. After "Broken module" the frames
// are needed, because only they tell whether the input or a pass has broken the module.
static bool has_printed_fatal_error(const struct text *diagnostics) {
  if (diagnostics->length > SEARCHED_BYTES)
    return false;
  const char *fatal = strstr(diagnostics->data, "LLVM ERROR: ");
  fatal = fatal ? fatal : assertion_find_unshared(diagnostics->data);
  return fatal && !starts_with(fatal, "LLVM ERROR: Broken module") &&
         strstr(fatal, "\nStack dump without symbol names");
}

// Whether the tool has printed its first error in full. llc goes on compiling after an error
// diagnostic. The error "Illegal instruction" names the instruction on a second line.
static bool has_printed_any_error(const struct text *diagnostics) {
  const char *text = diagnostics->data, *end = strchr(text, '\n');
  if (end && starts_with(text, "error: Illegal instruction"))
    end = strchr(end + 1, '\n');
  return (end && starts_with(text, "error: ")) || has_printed_fatal_error(diagnostics);
}

struct program tool_run_program(const struct tool_run *run, const char *stop_after,
                                struct list *arguments) {
  const struct run_request *request = run->request;
  const char *stdin_flag = command_form(run->command)->stdin_flag;
  FREED_BY(command_free) struct command full = command_standalone(run->command, request->output);
  if (*stop_after)
    flags_set_value(&full.flags, "stop-after", stop_after);
  list_add(arguments, run->tool);
  bool is_clang = program_is_clang(run->tool);
  if (is_clang)
    clang_arguments_add(&full, request->output, arguments);
  else
    list_add_all(arguments, &full.flags);
  // Standard input has no file name from which the tool could tell that it holds MIR.
  if (stdin_flag)
    list_add(arguments, stdin_flag);
  if (!is_clang && !flags_get(&full.flags, "disable-output")) {
    list_add(arguments, "-o");
    list_add(arguments, request->output == OUTPUT_READ ? "-" : "/dev/null");
  }
  return (struct program){.arguments = arguments->items,
                          .wants_output = request->output == OUTPUT_READ,
                          .may_stop_early =
                              request->extent == TO_FIRST_ERROR ? has_printed_any_error
                              : request->extent == TO_THE_END   ? has_printed_fatal_error
                                                                : NULL,
                          .symbolize = request->extent == WITH_SYMBOLS,
                          .timeout_seconds = request->budget.seconds,
                          .memory_limit_mb = request->budget.memory_mb};
}

struct process_result tool_run_cold(const struct tool_run *run, const struct text *module,
                                    const struct cancel *cancel) {
  FREED_BY(list_free) struct list arguments = {0};
  struct program program = tool_run_program(run, /*stop_after=*/"", &arguments);
  program.input = module;
  program.cancel = cancel;
  return program_run(&program);
}

char *process_help_gpus(const char *program, enum tool tool, const char *triple) {
  static const struct asked_limits usual;
  FREED_BY(command_free) struct command command = {.tool = tool};
  flags_set_value(&command.flags, "mtriple", triple);
  flags_set_value(&command.flags, "mcpu", "help");
  // The user's program is usually an llc, so opt has to be looked for beside it.
  FREED char *path = binary_beside(program, &command);
  struct run_request request = {
      RUN_REAL, TO_THE_END,
      .budget = budget_for(PURPOSE_UNATTENDED_TEST, &usual, (struct workload){0})};
  FREED_BY(process_result_free)
  struct process_result result =
      tool_run_cold(&(struct tool_run){path, &command, &request}, &(struct text){0}, NULL);
  return text_take(&result.diagnostics);
}
