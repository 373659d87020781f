// Cuts what the real compiler prints down to what a maintainer reads. An excerpt holds no path and
// no address, so it is the same on every run.
#pragma once

#include "analysis/shortest_command.h"

struct crash_excerpt {
  char *error; // The error message and its details. This may be empty.
  char *stack; // The running pass and the frames that matter. This may be empty.
  // The compiler's build, such as "Debian LLVM version 19.1.7, optimized build". This is empty
  // without a real tool.
  char *build;
};

// Runs the shortest command in the real tool, and returns the excerpt of what the tool prints.
struct crash_excerpt crash_excerpt_take(const struct shortest_command *shortest);
// Fills in the excerpt's `error` and `stack` from the diagnostics.
void crash_excerpt_read(const struct text *diagnostics, enum failure_kind kind,
                        struct crash_excerpt *excerpt);
void crash_excerpt_free(struct crash_excerpt *excerpt);
