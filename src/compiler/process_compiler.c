#include "compiler/process_compiler.h"

#include "compiler/clang_arguments.h"
#include "diagnostics/assertion.h"
#include "syntax/command_flags.h"

#include <string.h>

enum { SEARCHED_BYTES = 1 << 16 };

// Naming the frames of its stack takes llc longer than all else. But only they tell whether a
// broken module is the input or a pass's work.
static bool has_told_fatal_error(const struct text *diagnostics) {
  if (diagnostics->length > SEARCHED_BYTES)
    return false;
  const char *fatal = strstr(diagnostics->data, "LLVM ERROR: ");
  fatal = fatal ? fatal : assertion_find_unshared(diagnostics->data);
  return fatal && !starts_with(fatal, "LLVM ERROR: Broken module") &&
         strstr(fatal, "\nStack dump without symbol names");
}

// After an error diagnostic, llc compiles on. The verifier's has the instruction on a second line.
static bool has_told_any_error(const struct text *diagnostics) {
  const char *text = diagnostics->data, *end = strchr(text, '\n');
  if (end && starts_with(text, "error: Illegal instruction"))
    end = strchr(end + 1, '\n');
  return (end && starts_with(text, "error: ")) || has_told_fatal_error(diagnostics);
}

struct program process_compiler_program(const struct compiler *compiler,
                                        const struct command *command,
                                        const struct compile_options *options,
                                        struct list *arguments) {
  FREED_BY(command_free) struct command full = command_standalone(command, options->output);
  list_adopt(arguments, compiler_program(compiler, command));
  bool is_clang = program_is_clang(arguments->items[0]);
  if (is_clang)
    clang_arguments_add(&full, options->output, arguments);
  else
    list_add_all(arguments, &full.flags);
  if (command_form(command)->stdin_flag)
    list_add(arguments, command_form(command)->stdin_flag);
  if (!is_clang && !flags_get(&full.flags, "disable-output")) {
    list_add(arguments, "-o");
    list_add(arguments, options->output == OUTPUT_READ ? "-" : "/dev/null");
  }
  return (struct program){.arguments = arguments->items,
                          .wants_output = options->output == OUTPUT_READ,
                          .has_said_enough = options->backtrace != BACKTRACE_UNUSED ? NULL
                                             : options->shortcuts.stops_at_error
                                                 ? has_told_any_error
                                                 : has_told_fatal_error,
                          .symbolize = options->backtrace == BACKTRACE_SYMBOLIZED,
                          .timeout_seconds = options->limits.timeout_seconds,
                          .memory_limit_mb = options->limits.memory_mb};
}

static void run(const struct compiler *compiler, struct candidate *candidate,
                const struct compile_options *options, const struct cancel *cancel,
                struct compilation *compilation) {
  job_close(&candidate->job);
  FREED_BY(list_free) struct list arguments = {0};
  struct program program =
      process_compiler_program(compiler, candidate->testcase.command, options, &arguments);
  program.input = candidate->module;
  program.cancel = cancel;
  compilation->result = program_run(&program);
}

static char *help_gpus(const struct compiler *compiler, enum tool tool, const char *triple) {
  enum { TIMEOUT_SECONDS = 20 };
  FREED_BY(command_free) struct command command = {.tool = tool};
  flags_set_value(&command.flags, "mtriple", triple);
  flags_set_value(&command.flags, "mcpu", "help");
  struct candidate empty = candidate_of_module(&command, &(struct text){0});
  FREED_BY(compilation_free) struct compilation compilation = {0};
  run(compiler, &empty, &(struct compile_options){.limits.timeout_seconds = TIMEOUT_SECONDS}, NULL,
      &compilation);
  return text_take(&compilation.result.diagnostics);
}

static const struct compiler_kind kind = {.run = run, .help_gpus = help_gpus};

struct compiler compiler_of_binary(const char *binary, const char *version) {
  return (struct compiler){.kind = &kind, .binary = binary, .version = version};
}

struct compiler compiler_prefer_binary(const struct compiler *compiler,
                                       const struct command *command) {
  FREED char *program = compiler_program(compiler, command);
  struct compiler real = *compiler;
  real.kind = program ? &kind : real.kind;
  return real;
}
