// Extracts the module from a clang that has failed within the user's own command. Unlike with a
// crash reproducer, the flags of that clang are trusted and its files are all there.
#pragma once

#include "capture/watched_process.h"
#include "input/input.h"

// Returns the words of the process's `clang -cc1` job for a GPU, or no words if it has none. The
// process may be that job, or a driver that has run the job within its own process.
struct list clang_job_find(const struct watched_process *process,
                           const struct rerun_context *context);
// Runs the job again up to the back end, or up to the optimizer if it fails before the back end.
// The input gets a module, or the reason why there is none, or neither for an error in the source.
void clang_job_extract(const struct watched_process *process, const struct list *job,
                       const struct rerun_context *context, struct input *input);
