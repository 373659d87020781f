// What the real compiler prints, cut down to what a maintainer reads. It holds no path and no
// address, so it is the same on every run.
#pragma once

#include "report/shortest_command.h"

struct crash_excerpt {
  char *error; // the message and its details; may be empty
  char *stack; // the running pass and the frames that matter; may be empty
  char *build; // "Debian LLVM version 19.1.7, optimized build"; empty without a real tool
};

struct crash_excerpt crash_excerpt_take(const struct shortest_command *shortest);
// Fills in `error` and `stack`.
void crash_excerpt_read(const struct text *diagnostics, enum failure_kind kind,
                        struct crash_excerpt *excerpt);
void crash_excerpt_free(struct crash_excerpt *excerpt);
