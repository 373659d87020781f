// What the real compiler prints, cut down to what a maintainer reads. It holds no path and no
// address, so it is the same on every run.
#pragma once

#include "report/recipe.h"

struct trace {
  char *error; // the message and its details; may be empty
  char *stack; // the running pass and the frames that matter; may be empty
  char *build; // "Debian LLVM version 19.1.7, optimized build"; empty without a real tool
};

struct trace trace_take(const struct recipe *recipe);
// Fills in `error` and `stack`.
void trace_read(const struct text *diagnostics, enum failure_kind kind, struct trace *trace);
void trace_free(struct trace *trace);
