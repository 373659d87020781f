// How one run of a compiler or another program ended.
#pragma once

#include "support/text.h"

#include <stdint.h>

enum process_end {
  PROCESS_NOT_RUN, // never started, cancelled, or killed from outside: it tells nothing
  PROCESS_EXITED,
  PROCESS_SIGNALLED,
  PROCESS_TIMED_OUT,
};

struct process_result {
  enum process_end kind;
  int code;                // the exit status, or the signal
  struct text diagnostics; // standard error
  struct text output;      // standard output, where it was asked for
  double seconds, processor_seconds;
  uint64_t peak_memory_kb; // 0 if not known
};

static inline bool process_succeeded(const struct process_result *result) {
  return result->kind == PROCESS_EXITED && result->code == 0;
}

static inline void process_result_free(struct process_result *result) {
  text_free(&result->diagnostics);
  text_free(&result->output);
}
