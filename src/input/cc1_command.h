// A stranger's `clang -cc1` command: the part of it that is safe to run, and what it means for llc.
#pragma once

#include "support/list.h"

struct cc1 {
  struct list flags;        // safe for clang -cc1; without target, action, input and output
  struct list device_flags; // likewise, but not for a compilation of the host's side
  struct list libraries;    // pairs of a flag that links bitcode, and its path
  struct list llvm_flags;   // from -mllvm, safe and in normal form
  struct list facts;        // the flags that we act on ourselves, as -name=value
  char *source;             // as the command names it, or NULL
};

// Reads `clang -cc1 FLAG...`, with a line in `notes` for a dropped flag that may have mattered.
void cc1_read(const struct list *words, struct cc1 *cc1, struct list *notes);
// Whether these words are a cc1 command that compiles for an AMD GPU.
bool cc1_is_for_gpu(const struct list *words);
// Adds the words of the llc command that does what clang's back end did.
void cc1_add_llc(const struct cc1 *cc1, struct list *words);
// Adds the words of the opt command that does what the optimizer of that release did.
void cc1_add_opt(const struct cc1 *cc1, int release, struct list *words);
void cc1_free(struct cc1 *cc1);
