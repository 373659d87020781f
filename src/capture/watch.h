// Runs the user's command, and takes each failure of LLVM's AMDGPU optimizer or back end from it.
#pragma once

#include "input/input.h"
#include "support/process_result.h"

struct watch {
  char *folder;
  struct process_result result; // of the command
  struct list records;
};

// For the first failure. The command has no input, and its output is kept in the result.
bool watch_for_first(char *const *command, const char *engine_folder, const struct cancel *cancel,
                     struct watch *watch, char **error);
// For all failures. The command has our standard streams, and gets SIGTERM if we are cancelled.
bool watch_for_all(char *const *command, const char *engine_folder, const struct cancel *cancel,
                   struct watch *watch, char **error);
// See record_read(). Call input_free() after a failure too.
bool watch_read_failure(const struct watch *watch, size_t index, struct input *input, char **error);
// After either, whatever it has returned.
void watch_free(struct watch *watch);
