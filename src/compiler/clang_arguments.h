// For a toolchain without llc and opt: its clang, asked to do with IR what they would.
#pragma once

#include "syntax/command.h"

// Adds all that follows the program's name. The module is on standard input.
void clang_arguments_add(const struct command *command, enum command_output output,
                         struct list *arguments);
