// One line of a backtrace, in any of the forms that LLVM and the sanitizers print.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct frame {
  uint64_t address;
  bool symbolized; // by a symbolizer, which knows more names than the dynamic linker
  bool system;     // in the C or C++ library, or nowhere
  bool named;
  // "llvm::LiveRange::find", without template arguments and what follows them. Empty outside
  // namespace llvm.
  char name[160];
  char function[160]; // the same for any namespace; see symbol_name()
};

// False if the line is no frame.
bool frame_read(const char *line, struct frame *frame);
