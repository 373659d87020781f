// Reads any bytes as a command. What is found must be safe, and must survive being written as a
// RUN line and read again.
#include "input/cc1_command.h"
#include "input/find_commands.h"
#include "input/load.h"
#include "syntax/command_flags.h"
#include "syntax/lookalikes.h"
#include "syntax/shell_words.h"

#include <stdlib.h>
#include <string.h>

static void require(bool condition) {
  if (!condition)
    abort();
}

static void check_quoting(const char *word) {
  struct text line = {0};
  char *quoted = shell_quote(word);
  text_format(&line, "; %s", quoted);
  lookalikes_replace(&line);
  struct list words = {0};
  require(!strchr(line.data, '\n') && !*shell_words_read(line.data + 1, &words));
  require(words.count == 1 && strcmp(words.items[0], word) == 0);
  list_free(&words);
  text_free(&line);
  free(quoted);
}

static void check_command(const struct command *command) {
  require(!command->binary && !flags_get(&command->flags, "load") &&
          !flags_get(&command->flags, "o"));
  for (size_t i = 0; i < command->flags.count; i++)
    require(*command->flags.items[i] == '-' && !strchr(command->flags.items[i], '/'));
  char *line = command_line(command), *test = xformat("; RUN: %s < %%s\n", line);
  struct input again = {0};
  commands_add_run_lines(test, &again);
  require(again.commands.count == 1);
  char *line_again = command_line(&again.commands.items[0]);
  require(strcmp(line, line_again) == 0);
  input_free(&again);
  free(line_again);
  free(test);
  free(line);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = xstrndup((const char *)data, size), *error = NULL;
  check_quoting(text);

  struct input input = {0};
  commands_add_line(text, &input);
  commands_add_run_lines(text, &input);
  for (size_t i = 0; i < input.commands.count; i++)
    check_command(&input.commands.items[i]);

  struct list words = {0}, derived = {0};
  shell_words_read(text, &words);
  struct command typed;
  command_from_user(&words, &typed, &error);
  struct cc1 cc1;
  cc1_read(&words, &cc1, &input.notes);
  for (size_t i = 0; i < cc1.flags.count; i++)
    require(*cc1.flags.items[i] != '@');
  cc1_add_llc(&cc1, &derived);
  cc1_add_opt(&cc1, 23, &derived);

  cc1_free(&cc1);
  command_free(&typed);
  list_free(&derived);
  list_free(&words);
  input_free(&input);
  free(error);
  free(text);
  return 0;
}
