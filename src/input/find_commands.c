#include "input/find_commands.h"

#include "syntax/command_flags.h"
#include "syntax/shell_words.h"

#include <ctype.h>
#include <string.h>

enum { COMMAND_LIMIT = 256 };

// These words may stand before llc or opt: commands that run another command, their options,
// assignments to variables, and the marks and time stamps of a log.
static const char *const preambles[] = {
    "not",   "*/not",        "env",      "*/env",
    "time",  "timeout",      "exec",     "nice",
    "gdb",   "lldb",         "valgrind", "!",
    "{",     "%{",           "-*",       "[0-9]*[0-9sm]",
    "[0-9]", "[A-Za-z_]*=*", "+",        "*[0-9]:[0-9][0-9]:[0-9]*"};

static bool is_duplicate(const struct command *command, const struct input *input) {
  FREED char *line = command_line(command);
  for (size_t i = 0; i < input->commands.count; i++) {
    const struct command *old = &input->commands.items[i];
    FREED char *old_line = command_line(old);
    if (strcmp(line, old_line) == 0 &&
        strcmp(old->release ? old->release : "", command->release ? command->release : "") == 0)
      return true;
  }
  return false;
}

static bool asks_for_help_or_version(const struct command *command) {
  return flags_get(&command->flags, "version") || flags_get(&command->flags, "help");
}

// Reads an llc or opt command after any preamble. Returns false for another program, and for a
// command that compiles nothing.
static bool read_command(const struct list *words, struct command *command, struct list *notes) {
  struct list rest = *words;
  while (rest.count && MATCHES_ANY(preambles, rest.items[0])) {
    rest.items++;
    rest.count--;
  }
  return command_from_file(&rest, command, notes) && !asks_for_help_or_version(command);
}

bool commands_add_words(const struct list *words, struct input *input) {
  struct command command;
  bool found = read_command(words, &command, &input->notes);
  if (found && input->commands.count < COMMAND_LIMIT && !is_duplicate(&command, input))
    ARRAY_PUSH(input->commands, command);
  else
    command_free(&command);
  return found;
}

// Records the input's first pipe from opt to llc.
static void record_pipe(const struct list *from, const struct list *to, struct input *input) {
  // commands_add_words() has already added the notes for these commands.
  FREED_BY(list_free) struct list unused_notes = {0};
  FREED_BY(command_free) struct command opt = {0}, llc = {0};
  if (!input->pipe_from.flags.count && read_command(from, &opt, &unused_notes) &&
      read_command(to, &llc, &unused_notes) && opt.tool == TOOL_OPT && opt.flags.count &&
      llc.tool == TOOL_LLC) {
    input->pipe_from = command_copy(&opt);
    input->pipe_to = command_copy(&llc);
  }
}

bool commands_add_line(const char *line, struct input *input) {
  FREED_BY(list_free) struct list before = {0};
  bool found = false;
  for (const char *start = line; *line;) {
    struct list words = {0};
    bool is_piped = line > start && line[-1] == '|';
    line = shell_words_read(line, &words);
    found |= commands_add_words(&words, input);
    // A failure of llc may need the module that opt makes, so a pipe between them is remembered.
    if (is_piped)
      record_pipe(&before, &words, input);
    list_free(&before);
    before = words;
  }
  return found;
}

// Whether the keyword directly follows a comment mark. The end of a longer word does not count,
// because tests switch lines off with "XRUN:".
static bool is_directive(const char *text, const char *keyword) {
  const char *before = keyword;
  while (before > text && (before[-1] == ' ' || before[-1] == '\t'))
    before--;
  return before > text && (before[-1] == ';' || before[-1] == '#');
}

// Appends the text of a RUN line to `line`. Returns whether the command goes on in the next RUN
// line.
static bool append_run_line(const char *start, const char *end, struct text *line) {
  while (end > start && isspace((unsigned char)end[-1]))
    end--;
  bool continues = end > start && end[-1] == '\\';
  // lit reads "%%" as one percent sign.
  for (end -= continues; start < end; start += starts_with(start, "%%") ? 2 : 1)
    text_append(line, start, 1);
  text_add(line, "");
  return continues;
}

void commands_add_run_lines(const char *text, struct input *input) {
  FREED_BY(text_free) struct text line = {0};
  for (const char *at = text, *end; (at = strstr(at, "RUN:")); at = end) {
    end = strchrnul(at, '\n');
    if (is_directive(text, at) && !append_run_line(at + strlen("RUN:"), end, &line)) {
      commands_add_line(line.data, input);
      text_truncate(&line, 0);
    }
  }
  if (line.length)
    commands_add_line(line.data, input);
}
