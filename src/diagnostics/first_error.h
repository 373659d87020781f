// Finds the first line of the diagnostics that reports a failure, and reads the lines around it.
#pragma once

#include "diagnostics/failure.h"

enum first_error {
  FIRST_ERROR_NONE,
  FIRST_ERROR_BAD_INPUT,
  FIRST_ERROR_ERROR,         // The compiler went on, so a stack dump may be of a later failure.
  FIRST_ERROR_FATAL,         // The compiler stopped at this error.
  FIRST_ERROR_BROKEN_MODULE, // The IR is invalid; the input is at fault unless a pass was running.
  FIRST_ERROR_ASSERTION,     // The signature still lacks the pass, and perhaps the callers.
  FIRST_ERROR_HEAP_CHECK,    // The heap is corrupt, or the timeout's signal interrupted malloc.
  FIRST_ERROR_CRASH,         // The signature still lacks the pass and the frames.
};

// Fills in the fields of `failure` that the diagnostics give, and leaves the others NULL. Sets
// `rest` to the offset after the first line that reports a failure, or to 0 if no line does.
enum first_error first_error_read(const struct text *diagnostics, struct failure *failure,
                                  size_t *rest);
