// Translates a command of llc or opt into arguments of `clang -cc1`, for a toolchain that has clang
// but neither of those tools.
#pragma once

#include "syntax/command.h"

// Adds the arguments that follow the program's name. clang will read the module from standard
// input.
void clang_arguments_add(const struct command *command, enum command_output output,
                         struct list *arguments);
