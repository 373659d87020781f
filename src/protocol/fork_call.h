// Between the driver and a real llc or opt that preload/fork_server.c has made a server.
//
// The server greets with one byte on its control socket. For each call it forks, and the child goes
// on with the call's standard streams.
#pragma once

#include "protocol/calls.h"

#include <stdint.h>
#include <sys/resource.h>

enum {
  FORK_INPUT,
  FORK_OUTPUT,
  FORK_ERRORS,
  // A socket of packets. The driver sends the limits first, and later the number of any signal for
  // the child; closing it kills the child. The server sends a struct child_end.
  FORK_SUPERVISION,
  FORK_DESCRIPTORS
};

// Zero is no limit.
struct fork_limits {
  uint64_t data_bytes, stack_bytes;
};

// As wait4() gives them.
struct child_end {
  int status;
  struct rusage usage;
};
