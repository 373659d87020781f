// Starts and ends a fork server: the root of an engine, or a warm llc or opt. Such a process takes
// calls on a control socket, and ends when the socket closes.
#pragma once

#include "process/cancel.h"

#include <sys/types.h>

struct server_launch {
  char *const *arguments; // The first argument is the path of the program.
  const char *preload;    // The path of a library to preload into the server, or NULL.
  const int *input; // The descriptor for the server's standard input, or NULL for an empty one.
  int errors;       // The descriptor for the server's standard error, or -1 to discard it.
  // Whether each child frees many blocks of memory, which glibc should not spend time merging.
  bool frees_many_blocks;
};

// Returns 0 or an error number. The caller closes `control` unless it is -1, even after an error.
int server_process_start(const struct server_launch *launch, pid_t *process, int *control);
// Shuts the control socket down, and returns when the process and its descendants are gone.
// `process` may be 0.
void server_process_end(pid_t process, int control);
