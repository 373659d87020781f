// A command in place of an input: runs it, and takes its first failure as the input.
#pragma once

#include "cli/commands.h"
#include "reduce/baseline.h"

// BASELINE_FAILS if there is an input now; otherwise why not, with a message.
enum baseline_status failing_command_read(const struct invocation *invocation, struct input *input,
                                          char **error);
// Makes the toolchain of a build that has just run known to the engines. None may be in use.
void failing_command_meet_toolchain(const struct settings *settings, const struct input *input,
                                    const struct cancel *cancel);
// For a failure that has left none.
const char *failing_command_why_no_module(const struct input *input);
