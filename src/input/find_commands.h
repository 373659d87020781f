// Finds the llc and opt commands in shell lines and in a test's RUN lines.
#pragma once

#include "input/input.h"

// Adds the words to the input's commands, if they are an llc or opt command that the input lacks.
// Returns whether they are an llc or opt command, new or not.
bool commands_add_words(const struct list *words, struct input *input);
// Adds the llc and opt commands of a shell line to the input. Returns whether the line has any.
bool commands_add_line(const char *line, struct input *input);
void commands_add_run_lines(const char *text, struct input *input);
