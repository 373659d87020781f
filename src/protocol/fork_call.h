// The protocol between the driver and a real llc or opt that preload/fork_server/ has turned into
// a fork server.
//
// The server greets with one byte on its control socket. For each call it forks, and the child goes
// on with the call's standard streams.
#pragma once

#include "protocol/calls.h"

#include <stdint.h>
#include <sys/resource.h>

// The descriptors of a call, in order.
enum {
  FORK_INPUT,
  FORK_OUTPUT,
  FORK_ERRORS,
  // The supervision socket carries packets. The driver sends a struct fork_limits first, and later
  // the number of any signal for the child. Closing the socket kills the child. The server sends a
  // struct child_end when the child has ended.
  FORK_SUPERVISION,
  FORK_DESCRIPTORS
};

// A preamble is a MIR function that llc reads before it forks, so that all children inherit the
// tables of names that llc builds for it. Such a server starts with a file as its standard input.
// The file has the preamble at the end of its first part, then room for a module, and then one more
// byte, as LLVM does not map a file of whole pages. Each part is a multiple of any size of page.
enum {
  PREAMBLE_BYTES = 64 << 10,
  ROOM_BYTES = 64 << 10,
  PADDED_INPUT_BYTES = PREAMBLE_BYTES + ROOM_BYTES + 1
};

// The resource limits of a child. Zero means no limit.
struct fork_limits {
  uint64_t data_bytes, stack_bytes;
  uint64_t processor_microseconds; // The child dies of SIGPROF after this time.
};

// The exit status and the resource usage of a child, as wait4() gives them.
struct child_end {
  int status;
  struct rusage usage;
};
