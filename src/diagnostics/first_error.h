// Finds the first line of the diagnostics that reports a failure, and reads the lines around it.
#pragma once

#include "diagnostics/failure.h"

enum first_error {
  FIRST_ERROR_NONE,
  FIRST_ERROR_BAD_INPUT,
  FIRST_ERROR_ERROR,         // the compiler went on, so a stack dump may belong to a later failure
  FIRST_ERROR_FATAL,         // the compiler stopped here
  FIRST_ERROR_BROKEN_MODULE, // fatal; the input's fault unless a pass was running
  FIRST_ERROR_ASSERTION,     // fatal; the signature still lacks the pass, and perhaps the callers
  FIRST_ERROR_HEAP_CHECK,    // as the next, unless it was our own signal that upset the C library
  FIRST_ERROR_CRASH,         // fatal; the signature still lacks the place, which the stack gives
};

// Fills the fields of `failure` that the lines tell of, and leaves the others NULL. `rest` is set
// to the offset of what follows its line, or to 0 if there is none.
enum first_error first_error_read(const struct text *diagnostics, struct failure *failure,
                                  size_t *rest);
