// Reads one line of a backtrace, in any of the forms that LLVM and the sanitizers print.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct frame {
  uint64_t address;
  bool symbolized; // A symbolizer printed the frame; it knows more names than the dynamic linker.
  bool system;     // The frame is in the C or C++ library, or outside every library.
  bool named;
  // The function's name, such as "llvm::LiveRange::find", without template arguments and what
  // follows them. The name is empty for a function outside namespace llvm.
  char name[160];
  char function[160]; // The function's name in any namespace, as symbol_name() spells it.
};

// Returns false if the line is not a stack frame.
bool frame_read(const char *line, struct frame *frame);
