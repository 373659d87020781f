// Turns a process that has failed into an input, if it is a clang, its linker wrapper, an lld, an
// llc or an opt.
#pragma once

#include "capture/watched_process.h"
#include "input/input.h"

// The process must still be waiting, so that its temporary files exist. `input->build.shown` holds
// what it has printed so far, or is NULL if the process hangs. The input gets a module, or the
// reason why a failure of LLVM has left none, or neither if the process is another program or has
// an ordinary error.
void failed_process_extract(const struct watched_process *process,
                            const struct rerun_context *context, struct input *input);
