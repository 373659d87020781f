// Reads the stack dump that LLVM prints when it crashes: which pass ran on which function, and the
// backtrace.
#pragma once

#include "support/list.h"

#include <stdint.h>

// A location holds the stack frames that say where a failure happened.
struct location {
  struct list names; // The names of the frames, as far as an engine and llc agree on them.
  uint64_t offsets;  // A hash of the page offsets of unnamed frames, or 0.
};

struct stack_dump {
  // The innermost running pass, or NULL. A group of passes is named like "machine-function(...)".
  char *pass;
  char *entry;             // The whole "Running pass ..." line of that pass, or NULL.
  struct list frames;      // The lines of the backtrace, without those of the signal handler.
  char *function;          // The function that the pass ran on, or NULL.
  struct location top;     // The frames in which the signal arrived.
  struct location callers; // The callers that ran into an assertion of a cast or a container.
  bool overflowed;         // The backtrace is about as long as LLVM ever prints.
  bool in_pass_manager;    // The frames show a pass manager, even if no pass is named.
};

// Reads the first stack dump in the bytes. `asserting` is a failed assertion's message, or "".
struct stack_dump stack_dump_read(const char *bytes, size_t length, const char *asserting);
void stack_dump_free(struct stack_dump *stack);
