// Turns the flags of llc or opt into LLVM's global options and a target machine.
#pragma once

#include "protocol/messages.h"
#include "syntax/triple.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <sys/types.h>

struct target {
  enum tool tool;
  bool only_edits;     // Whether another program compiles, and the engine only edits.
  bool stops_early;    // Whether this process has set -stop-after.
  pid_t configured_by; // The process that last called target_configure().
  struct list flags;
  const char *gpu; // The value of -mcpu, or "" without that flag.
  char *features;  // The features of -mattr, joined by commas.
  // The following members belong to the last triple given to target_select(). The target machine is
  // kept because it caches its subtargets, which are slow to create.
  char *machine_triple, *layout;
  char *default_gpu; // The GPU of functions that name none: from -mcpu, or else the triple.
  LLVMTargetMachineRef machine;
};

void target_initialize_llvm(void);
// Checks the flags, and passes those that belong to LLVM's libraries to their option parser. The
// flags must outlive the target.
bool target_configure(struct target *target, const struct configure_message *configure,
                      const struct list *flags, struct problem *problem);
// Returns the triple that llc would compile for, given the flags and the module's own triple.
char *target_triple(const struct target *target, const char *module_triple);
// Sets `machine`, `layout` and `default_gpu` for the triple. Returns false if the triple is not
// AMDGPU's, or if LLVM does not know the triple, the GPU or a feature.
bool target_select(struct target *target, const char *triple, struct problem *problem);
