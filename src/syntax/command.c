#include "syntax/command.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/command_flags.h"
#include "syntax/shell_words.h"
#include <string.h>

const struct file_form ir_form = {.name = "IR",
                                  .ending = ".ll",
                                  .comment = ";",
                                  .language = "llvm",
                                  .run_input = "< %s",
                                  .run_discard = " -o /dev/null",
                                  .is_read_by_library = true};

const struct file_form *command_form(const struct command *command) {
  return command->form ? command->form : &ir_form;
}

const char *command_tool(const struct command *command) {
  return command->tool == TOOL_OPT ? "opt" : "llc";
}

bool command_selects_instructions(const struct command *command) {
  return command->tool == TOOL_LLC && !command_form(command)->is_after_selection;
}

struct command command_standalone(const struct command *command, enum command_output output) {
  struct command full = {.tool = command->tool, .form = command->form};
  if (!flags_specify_triple(&command->flags) && command->triple && *command->triple)
    flags_set_value(&full.flags, "mtriple", command->triple);
  list_add_all(&full.flags, &command->flags);
  // -disable-output would leave nothing to read, and opt without -S would print bitcode.
  if (output == OUTPUT_READ)
    flags_remove(&full.flags, "disable-output");
  if (full.tool == TOOL_OPT && !flags_get(&full.flags, "disable-output"))
    flags_set(&full.flags, "-S");
  return full;
}

struct command command_in_test_style(const struct command *given, const char *triple,
                                     const char *gpu) {
  const char *given_triple = flags_get(&given->flags, "mtriple");
  struct command command = {.tool = given->tool, .form = given->form};
  list_adopt(&command.flags, xformat("-mtriple=%s", given_triple ? given_triple : triple));
  gpu = *gpu ? gpu : flags_get(&given->flags, "mcpu");
  if (gpu)
    list_adopt(&command.flags, xformat("-mcpu=%s", gpu));
  for (size_t i = 0; i < given->flags.count; i++) {
    const char *flag = given->flags.items[i];
    if (!flag_value(flag, "mtriple") && !flag_value(flag, "mcpu") &&
        !flag_value(flag, "disable-output"))
      list_add(&command.flags, flag);
  }
  if (command.tool == TOOL_OPT)
    flags_set(&command.flags, "-S");
  return command;
}

char *command_line(const struct command *command) {
  return shell_line(command_tool(command), &command->flags);
}

struct command command_copy(const struct command *command) {
  struct command copy = {.tool = command->tool,
                         .form = command->form,
                         .binary = command->binary ? xstrdup(command->binary) : NULL,
                         .release = command->release ? xstrdup(command->release) : NULL,
                         .triple = command->triple ? xstrdup(command->triple) : NULL};
  list_add_all(&copy.flags, &command->flags);
  return copy;
}

void command_free(struct command *command) {
  free(command->binary);
  free(command->release);
  free(command->triple);
  list_free(&command->flags);
  *command = (struct command){0};
}

char *binary_beside(const char *llc, const struct command *command) {
  const char *name = basename(llc), *rest = after_prefix(name, "llc");
  bool is_plain = rest && !rest[strspn(rest, "-0123456789")];
  return is_plain ? xformat("%.*s%s%s", (int)(name - llc), llc, command_tool(command), rest)
                  : xstrdup(llc);
}

// A wrapper such as llc-from-clang.sh takes llc's flags, so it does not count as clang.
bool program_is_clang(const char *path) {
  const char *name = basename(path);
  return strstr(name, "clang") && !strstr(name, "llc") && !strstr(name, "opt");
}

bool program_is_lld(const char *path) {
  return strstr(basename(path), "lld");
}
