// The report that LLVM prints as it dies: which pass ran on which function, and the backtrace.
#pragma once

#include "support/list.h"

#include <stdint.h>

// The frames that say where a failure happened.
struct location {
  struct list names; // as far as an engine and llc agree on them
  uint64_t offsets;  // a hash of unnamed frames' page offsets, or 0
};

struct stack_dump {
  char *pass;              // the innermost, or NULL; of several in a group, "machine-function(...)"
  char *printed_pass;      // the same, with the whole group
  char *entry;             // the whole "Running pass ..." of it
  struct list frames;      // as printed, without the signal handler's
  char *function;          // or NULL
  struct location top;     // where a signal came
  struct location callers; // who ran into an assertion of a cast or a container
  bool overflowed;         // the backtrace is as long as a backtrace gets
  bool was_not_walked;     // an engine printed no frames
  bool in_pass_manager;    // known from the frames, even where no pass is named
};

// Reads the first report in these bytes. `asserting` is the line of a failed assertion, or "".
struct stack_dump stack_dump_read(const char *bytes, size_t length, const char *asserting);
void stack_dump_free(struct stack_dump *stack);
