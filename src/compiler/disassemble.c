#include "compiler/disassemble.h"

#include "compiler/clang_arguments.h"
#include "process/program.h"
#include "support/memory.h"
#include "syntax/command_flags.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"
#include "syntax/triple.h"

#include <string.h>

static const char heading[] = IR_DUMP_MARK "Before";

// Only the end is new, and it is at most a block of a pipe.
static bool has_second_heading(const struct text *printed) {
  enum { NEW_BYTES = 1 << 17 };
  const char *first = strstr(printed->data, heading),
             *tail =
                 printed->data + (printed->length > NEW_BYTES ? printed->length - NEW_BYTES : 0);
  return first && strstr(first + 1 > tail ? first + 1 : tail, heading);
}

// An llc may have no llvm-dis beside it, but it prints the module before its first pass.
bool disassemble(const struct command *command, const struct text *bitcode,
                 const struct cancel *cancel, struct text *text, struct problem *problem) {
  enum { TIMEOUT_SECONDS = 600 };
  bool is_clang = program_is_clang(command->binary), is_opt = command->tool == TOOL_OPT || is_clang;
  FREED_BY(list_free) struct list arguments = {0};
  list_add(&arguments, command->binary);
  list_add_split(
      &arguments,
      is_clang ? "-cc1 -x ir - -w -emit-llvm -disable-llvm-passes -o - -triple " DEFAULT_TRIPLE
      : is_opt ? "-S"
               : "-print-before-all -print-module-scope -o /dev/null",
      " ");
  for (size_t i = 0; !is_clang && i < command->flags.count; i++)
    if (flag_value(command->flags.items[i], "mtriple") ||
        flag_value(command->flags.items[i], "march"))
      list_add(&arguments, command->flags.items[i]);
  FREED_BY(process_result_free)
  struct process_result result =
      program_run(&(struct program){.arguments = arguments.items,
                                    .input = bitcode,
                                    .wants_output = is_opt,
                                    .has_said_enough = has_second_heading,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .cancel = cancel});
  const char *said = result.diagnostics.data, *first = strstr(said, heading),
             *second = first ? strstr(first + 1, heading) : NULL;
  if (is_opt && process_succeeded(&result))
    text_append(text, result.output.data, result.output.length);
  else if (second)
    text_append(text, line_after(first),
                (size_t)((const char *)memrchr(first, '\n', (size_t)(second - first)) + 1 -
                         line_after(first)));
  return text->length ||
         FAIL_WITH(problem, PROBLEM_UNREADABLE, "%s cannot print this bitcode as text: %.*s",
                   command->binary, (int)strcspn(said, "\n"), said);
}
