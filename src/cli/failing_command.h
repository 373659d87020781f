// Handles a command, such as hipcc or make, that the user gives in place of an input file. The
// command is run, and the back-end failure that has made it fail becomes the input.
#pragma once

#include "capture/failure_choice.h"
#include "capture/watch.h"
#include "cli/commands.h"
#include "reduce/baseline.h"

// Runs the user's command under watch. The caller sets only `receive`, `context` and
// `takes_every_module` in the request, and this function fills in the rest.
bool command_run_watched(const struct invocation *invocation, struct watch_request request,
                         struct watch_result *watch, char **error);
// Runs the command. Returns BASELINE_FAILS if `input` has been filled in. Any other status comes
// with a message in `error`. Under --all, `others` gets the other failures that have a module.
enum baseline_status failing_command_read(const struct invocation *invocation, struct input *input,
                                          struct inputs *others, char **error);
// Returns the time after which a compiler of the command is taken to hang, or 0 for never.
double failing_command_hang_seconds(const struct settings *settings);
// Adds the LLVM that the input's build has used to the toolchains. No other thread may be using the
// toolchains meanwhile.
void failing_command_add_toolchain(const struct settings *settings, const struct input *input,
                                   const struct cancel *cancel);
