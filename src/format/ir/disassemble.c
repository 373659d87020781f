#include "format/ir/disassemble.h"

#include "process/program.h"
#include "syntax/command_flags.h"
#include "syntax/ir_dump.h"
#include "syntax/tokens.h"
#include "syntax/triple.h"

#include <string.h>

static const char heading[] = IR_DUMP_MARK "Before";

// Whether llc has started its second dump, so that the first is complete. Only the end of the
// output is searched, as at most one read from a pipe is new since the last call.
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
  bool is_clang = program_is_clang(command->binary),
       prints_to_stdout = command->tool == TOOL_OPT || is_clang;
  FREED_BY(list_free) struct list arguments = {0};
  // clang and opt can print the module on standard output without running a pass. llc can only dump
  // it among its diagnostics.
  list_add(&arguments, command->binary);
  list_add_split(
      &arguments,
      is_clang ? "-cc1 -x ir - -w -emit-llvm -disable-llvm-passes -o - -triple " DEFAULT_TRIPLE
      : prints_to_stdout ? "-S"
                         : "-print-before-all -print-module-scope -o /dev/null",
      " ");
  // Only the flags that name the target are passed on, as the others could change the module.
  for (size_t i = 0; !is_clang && i < command->flags.count; i++)
    if (flag_value(command->flags.items[i], "mtriple") ||
        flag_value(command->flags.items[i], "march"))
      list_add(&arguments, command->flags.items[i]);
  FREED_BY(process_result_free)
  struct process_result result =
      program_run(&(struct program){.arguments = arguments.items,
                                    .input = bitcode,
                                    .wants_output = prints_to_stdout,
                                    .keeps_all_diagnostics = !prints_to_stdout,
                                    .may_stop_early = has_second_heading,
                                    .timeout_seconds = TIMEOUT_SECONDS,
                                    .cancel = cancel});
  const char *stderr_text = result.diagnostics.data, *first = strstr(stderr_text, heading),
             *second = first ? strstr(first + 1, heading) : NULL;
  // llc's text stands between the headings of its first two dumps. It is complete even if llc has
  // crashed later.
  if (prints_to_stdout && process_succeeded(&result))
    text_append(text, result.output.data, result.output.length);
  else if (second)
    text_append(text, line_after(first),
                (size_t)((const char *)memrchr(first, '\n', (size_t)(second - first)) + 1 -
                         line_after(first)));
  return text->length ||
         FAIL_WITH(problem, PROBLEM_UNREADABLE, "%s cannot print this bitcode as text: %.*s",
                   command->binary, (int)strcspn(stderr_text, "\n"), stderr_text);
}
