// Handles a command in place of an input where the interest is in modules that compile, as under
// --wrong-code. The command is run, and each module that it compiles becomes an input.
#pragma once

#include "cli/failing_command.h"

// Runs the command, and works like failing_command_read(). `others` gets all modules but the first,
// and `gaps` a message for each reason why the command may have had more.
enum baseline_status compiling_command_read(const struct invocation *invocation,
                                            struct input *input, struct inputs *others,
                                            struct list *gaps, char **error);
