// Turns the reproducer script that a crashing clang leaves into a module and an llc or opt command
// that fail without clang.
#pragma once

#include "input/input.h"

// Whether the text is a crash reproducer script of clang.
bool text_is_clang_reproducer(const char *text);
// Runs an installed clang on the source file beside the script at `path`, and fills in `input`. The
// error message does not name the script.
bool reproducer_read(const char *path, const char *script, const struct input_options *options,
                     struct input *input, char **error);
