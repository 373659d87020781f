// The report that LLVM prints as it dies: which pass ran on which function, and the backtrace.
#pragma once

#include "support/list.h"

#include <stdint.h>

struct stack {
  char *pass;           // the innermost, or NULL
  char *function;       // or NULL
  struct list names;    // the top exported frames, as far as an engine and llc agree on them
  uint64_t offsets;     // a hash of the top unnamed frames' page offsets, or 0
  bool overflowed;      // the backtrace is as long as a backtrace gets
  bool in_pass_manager; // known from the frames, even where no pass is named
};

// Reads the first report in these bytes.
struct stack stack_read(const char *bytes, size_t length);
void stack_free(struct stack *stack);
