#include "toolchain/tool_info.h"

#include "diagnostics/lines.h"
#include "process/program.h"
#include "support/memory.h"
#include "syntax/command.h"
#include "syntax/tokens.h"

#include <string.h>

enum { TIMEOUT_SECONDS = 20 };

// Runs the program with --version, after `flag` unless that is NULL. LLVM's option parser complains
// about an unknown flag as soon as it meets the flag, before --version makes the program exit.
static struct process_result ask_version(const char *program, const char *flag,
                                         const struct cancel *cancel) {

  const char *arguments[] = {program, flag ? flag : "--version", flag ? "--version" : NULL, NULL};
  return program_run(&(struct program){.arguments = (char **)arguments,
                                       .wants_output = true,
                                       .timeout_seconds = TIMEOUT_SECONDS,
                                       .cancel = cancel});
}

char *tool_info_banner(const char *program, const struct cancel *cancel) {
  // Under its plain name, lld refuses to run until it is told which linker to imitate.
  bool is_lld = program_is_lld(program);
  const char *arguments[] = {program, is_lld ? "-flavor" : "--version", is_lld ? "gnu" : NULL,
                             "--version", NULL};
  FREED_BY(process_result_free)
  struct process_result result = program_run(&(struct program){.arguments = (char **)arguments,
                                                               .wants_output = true,
                                                               .timeout_seconds = TIMEOUT_SECONDS,
                                                               .cancel = cancel});
  FOR_LINES(line, result.output.data) {
    FREED char *line_text = xstrndup(line, strcspn(line, "\n"));
    if (strstr(line_text, " version ") || strstr(line_text, "LLD "))
      return xstrdup(line_trim(line_text));
  }
  return xstrdup("an unknown LLVM");
}

char *tool_info_build(const char *program, const struct cancel *cancel) {
  FREED_BY(process_result_free) struct process_result result = ask_version(program, NULL, cancel);
  FREED_BY(lines_close) struct lines lines = lines_open(result.output.data, result.output.length);
  struct text build = {0};
  for (char *line; (line = lines_next(&lines));) {
    line = line_trim(line);
    // The lines are joined into one phrase, so they lose their capital and their full stop.
    if (starts_with(line, "Optimized build"))
      *line = 'o';
    if (strstr(line, "LLVM version") || strstr(line, "clang version") || strstr(line, " build"))
      text_format(&build, "%s%.*s", build.length ? ", " : "",
                  (int)strlen(line) - ends_with(line, "."), line);
  }
  return text_take(&build);
}

char *tool_info_read_version(const char *said) {
  const char *found =
      strstr(said, strstr(said, "clang version ") ? "clang version " : "LLVM version ");
  const char *number = found ? strstr(found, "version ") + strlen("version ") : "";
  return *number ? xstrndup(number, strspn(number, "0123456789.git")) : xstrdup("unknown");
}

char *tool_info_version(const char *program, const struct cancel *cancel) {
  FREED char *build = tool_info_build(program, cancel);
  return tool_info_read_version(build);
}

bool tool_info_knows_flag(const char *program, const char *flag, const struct cancel *cancel) {
  FREED_BY(process_result_free) struct process_result result = ask_version(program, flag, cancel);
  return !strstr(result.diagnostics.data, "Unknown command line argument");
}

// The line for a GPU looks like "  gfx900 - Select the gfx900 processor."
void tool_info_read_gpus(const char *help, struct list *gpus) {
  FOR_LINES(line, help) {
    if (starts_with(line, "Available features"))
      return;
    if (starts_with(line, "  "))
      list_adopt(gpus, xstrndup(line + 2, strcspn(line + 2, " \n")));
  }
}
