// The state that this process was started with and then changes for its own needs. A user's command
// gets the original state back, so that it starts as it would have started alone.
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <sys/resource.h>

struct inherited {
  sigset_t ignored_signals, blocked_signals;
  struct rlimit open_files;
  bool is_stream_closed[3];
};

// Call this first in main().
struct inherited inherited_read(void);
// Call this between fork() and execve(). It makes only system calls.
void inherited_restore(const struct inherited *inherited);
