// The LLVMs that engines can run on: those that the build has met, and those found since.
#pragma once

#include "toolchain/engine.h"

// No engine may be in use while the list grows, as they are sorted again.
struct engines {
  struct engine *items; // newest first
  size_t count;
  char *folder;            // of the engine's programs
  struct list passed_over; // a sentence for each library that is no use
};

// Reads the index that the build wrote into the folder. An LLVM that has gone since is left out,
// and one that has changed counts as new: call engines_test_new() next.
bool engines_load(const char *folder, struct engines *engines, char **error);
// When it returns, every process of every engine is gone. Close all jobs and servers first.
void engines_free(struct engines *engines);
// Lets any of their processes that was stopped go on, so that no write to it waits for ever.
void engines_continue(void *engines);

// Takes the installation. Unless its library is known, it gets an engine, which starts to load it.
void engines_add(struct engines *engines, struct installation *installation);
// Runs the self-test of each new engine, and passes over those that fail it.
void engines_test_new(struct engines *engines, const struct cancel *cancel);

// The first that matches, or NULL; see engine_matches().
struct engine *engines_find(const struct engines *engines, const char *wanted);
struct engine *engines_find_library(const struct engines *engines, const char *library);
