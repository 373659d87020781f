// Finds the llc and opt commands in shell lines, in stack dumps and in a test's RUN lines.
#pragma once

#include "input/input.h"

// Adds the words to the input's commands, if they are an llc or opt command that the input lacks.
// Returns whether they are an llc or opt command, new or not.
bool commands_add_words(const struct list *words, struct input *input);
// Adds the llc and opt commands of a shell line to the input. Returns whether the line has any.
bool commands_add_line(const char *line, struct input *input);
// Adds the command that follows "Program arguments:" in a stack dump, and returns whether it is
// usable. A command of lld or `clang -cc1` is turned into the llc command that does the work of its
// back end.
bool commands_add_logged(const char *line, struct input *input);
// Adds the llc and opt commands of a test's RUN lines to the input.
void commands_add_run_lines(const char *text, struct input *input);
