// Extracts the module from a clang-linker-wrapper that has failed while it ran LTO within its own
// process, as that of LLVM 19 and earlier does.
#pragma once

#include "capture/watched_process.h"
#include "input/input.h"

bool process_is_linker_wrapper(const struct watched_process *process);
// Runs the wrapper again, and has it save its modules. The input gets a module, or the reason why a
// crash has left none.
void linker_wrapper_extract(const struct watched_process *process,
                            const struct rerun_context *context, struct input *input);
