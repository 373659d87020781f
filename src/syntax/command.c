#include "syntax/command.h"

#include "support/memory.h"
#include "support/text.h"
#include "syntax/command_flags.h"
#include "syntax/shell_words.h"
#include <string.h>

static const struct file_form ir_form = {".ll", ";", "llvm", "< %s", NULL},
                              mir_form = {".mir", "#", "yaml", "-o - %s", "-x=mir"};

static const struct {
  const char *name;
  const struct file_form *form;
  const char *text_flag; // that makes it print text; NULL if it does so by itself
} tools[] = {[TOOL_LLC] = {"llc", &ir_form, NULL},
             [TOOL_OPT] = {"opt", &ir_form, "-S"},
             [TOOL_LLC_ON_MIR] = {"llc", &mir_form, NULL}};

const struct file_form *command_form(const struct command *command) {
  return tools[command->tool].form;
}

const char *command_tool(const struct command *command) {
  return tools[command->tool].name;
}

struct command command_standalone(const struct command *command, enum command_output output) {
  struct command full = {.tool = command->tool};
  if (!flags_specify_triple(&command->flags) && command->triple && *command->triple)
    flags_set_value(&full.flags, "mtriple", command->triple);
  list_add_all(&full.flags, &command->flags);
  if (output == OUTPUT_READ)
    flags_remove(&full.flags, "disable-output");
  if (tools[full.tool].text_flag && !flags_get(&full.flags, "disable-output"))
    flags_set(&full.flags, tools[full.tool].text_flag);
  return full;
}

struct command command_in_test_style(const struct command *given, const char *triple,
                                     const char *gpu) {
  const char *given_triple = flags_get(&given->flags, "mtriple");
  struct command command = {.tool = given->tool};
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

// A wrapper such as llc-from-clang.sh takes llc's flags.
bool program_is_clang(const char *path) {
  const char *name = basename(path);
  return strstr(name, "clang") && !strstr(name, "llc") && !strstr(name, "opt");
}

bool program_is_lld(const char *path) {
  return strstr(basename(path), "lld");
}
