// Starts a process that takes calls on a control socket, and ends when that closes.
#pragma once

#include "process/cancel.h"

#include <sys/types.h>

struct server_launch {
  char *const *arguments; // the first is a path
  const char *preload;    // a library of ours for it, or NULL

  int errors;             // its standard error; or -1 for none
  bool frees_many_blocks; // in each child, which glibc should then not spend time joining
};

// Returns 0 or an error number. `control` is ours to close unless it is -1, also after an error.
int server_process_start(const struct server_launch *launch, pid_t *process, int *control);
// Hangs up, and returns when the process and all below it are gone. `process` may be 0.
void server_process_end(pid_t process, int control);
