// How one run of a compiler or another program ended.
#pragma once

#include "support/text.h"

enum ending_kind {
  ENDING_NOT_RUN, // never started, cancelled, or killed from outside: it tells nothing
  ENDING_EXITED,
  ENDING_SIGNALLED,
  ENDING_TIMED_OUT,
};

struct ending {
  enum ending_kind kind;
  int code;                // the exit status, or the signal
  struct text diagnostics; // standard error
  struct text output;      // standard output, where it was asked for
  double seconds;
};

static inline void ending_free(struct ending *ending) {
  text_free(&ending->diagnostics);
  text_free(&ending->output);
}
