// The compiler of --good. It gets the flags of the other, in its own release's style.
#pragma once

#include "compiler/warm_tool.h"

#include <pthread.h>

// Zero-initialize it, and set the first group. Once set, it may be used from many threads.
struct good_compiler {
  struct compiler compiler;
  char *version, *binary, *library; // the last two may be NULL
  const char *engine_folder;

  pthread_mutex_t lock;
  struct command warm_command; // the first that a binary of the user's has run with shortcuts
  struct warm_tool *warm;
};

// The caller frees it.
struct command good_compiler_command(const struct good_compiler *good, const struct command *given,
                                     enum command_output output);

// Without shortcuts, it runs the real llc or opt where that is installed.
struct compilation good_compiler_run(struct good_compiler *good, const struct candidate *candidate,
                                     const struct compile_options *options,
                                     const struct cancel *cancel);

// Why the compilation is no good one, as a sentence about "LLVM 19.1.7"; NULL if it is.
char *good_compiler_objection(const struct good_compiler *good,
                              const struct compilation *compilation);

void good_compiler_free(struct good_compiler *good);
