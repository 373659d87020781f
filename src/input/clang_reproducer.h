// From the script that a crashing clang leaves, to the IR and the command that fail without clang.
#pragma once

#include "input/input.h"

bool reproducer_is(const char *text);
// Runs an installed clang on the source beside `path`. The message does not name the script.
bool reproducer_read(const char *path, const char *script, const struct input_options *options,
                     struct input *input, char **error);
