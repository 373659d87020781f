// Extracts the module from an action of comgr, ROCm's compiler library, that has failed inside a
// user's program, such as one that uses hiprtc. The action is run again in a separate process, in
// which comgr is told to keep its temporary files.
#pragma once

#include "capture/watched_process.h"
#include "input/input.h"

// `action` holds the fields of protocol/capture.h. The input gets a module if the action fails
// again in LLVM's back end.
void comgr_extract(const struct watched_process *process, const struct text *action,
                   const struct rerun_context *context, struct input *input);
