// Finds the first line of the diagnostics that reports a failure, and reads the lines around it.
#pragma once

#include "oracle/failure.h"

enum headline {
  HEADLINE_NONE,
  HEADLINE_BAD_INPUT,
  HEADLINE_ERROR,         // the compiler went on, so a stack dump may belong to a later failure
  HEADLINE_FATAL,         // the compiler stopped here
  HEADLINE_BROKEN_MODULE, // fatal; the input's fault unless a pass was running
  HEADLINE_ASSERTION,     // fatal; the signature still lacks the pass, and perhaps the callers
  HEADLINE_HEAP_CHECK,    // as the next, unless it was our own signal that upset the C library
  HEADLINE_CRASH,         // fatal; the signature still lacks the place, which the stack gives
};

// Fills the fields of `failure` that the lines tell of, and leaves the others NULL. `rest` is set
// to the offset of what follows the headline, or to 0 if there is none.
enum headline headline_read(const struct text *diagnostics, struct failure *failure, size_t *rest);
