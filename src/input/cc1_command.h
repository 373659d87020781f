// Reads an untrusted `clang -cc1` command, keeps the flags that are safe to run, and translates the
// command into one for llc or opt.
#pragma once

#include "support/list.h"

struct cc1 {
  struct list flags; // The safe flags for clang -cc1, without target, action, input and output.
  struct list device_flags; // The safe flags that apply to the device and not to the host.
  struct list libraries;    // Each flag that links bitcode, followed by the library's path.
  struct list llvm_flags;   // The safe flags from -mllvm, in normal form.
  struct list facts;        // The flags in normal form, for look-ups only. Some may be unsafe.
  char *source;             // The source file as the command names it, or NULL.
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
// Returns the digit of llc's level for a flag of clang such as -Os, or 0 for any other flag.
char cc1_llc_level(const char *flag);
