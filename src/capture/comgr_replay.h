// Runs a recorded comgr action again. This needs a process of its own, because comgr may crash and
// brings its own LLVM. So the driver starts itself with the flag below as its only argument, and
// with the action on standard input.
#pragma once

#include "support/text.h"

#define COMGR_REPLAY_FLAG "--replay-comgr-action"

// Whether the last field of the action says that it has succeeded.
bool comgr_action_has_succeeded(const struct text *action);
// Runs the action on standard input, and returns the exit status for the process.
int comgr_replay(void);
