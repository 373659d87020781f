// Finds the llc and opt commands in shell lines and in a test's RUN lines.
#pragma once

#include "input/input.h"

// Adds the words as a command, if they are a new one for llc or opt. Says whether they are one.
bool commands_add_words(const struct list *words, struct input *input);
// Adds the commands of a shell line, and says whether it has any.
bool commands_add_line(const char *line, struct input *input);
void commands_add_run_lines(const char *text, struct input *input);
