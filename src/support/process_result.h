// How one run of a compiler or another program ended.
#pragma once

#include "support/text.h"

#include <stdint.h>

enum process_end {
  // The process never started, was cancelled, or was killed from outside, so the run tells nothing.
  PROCESS_NOT_RUN,
  PROCESS_EXITED,
  PROCESS_SIGNALLED,
  PROCESS_TIMED_OUT,
};

struct process_result {
  enum process_end kind;
  int code;                // The exit status, or the number of the signal.
  struct text diagnostics; // The process's standard error.
  struct text output;      // The process's standard output, if the caller asked for it.
  double seconds, processor_seconds;
  uint64_t peak_memory_kb; // The peak is 0 if it is not known.
};

static inline bool process_succeeded(const struct process_result *result) {
  return result->kind == PROCESS_EXITED && result->code == 0;
}

static inline void process_result_free(struct process_result *result) {
  text_free(&result->diagnostics);
  text_free(&result->output);
}
