// llc's and opt's flags, turned into LLVM's options and a target machine.
#pragma once

#include "support/protocol.h"
#include "support/triple.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>

struct target {
  enum tool tool;
  bool only_edits, stops_early, has_stayed;
  struct list flags;
  const char *gpu; // of -mcpu; "" without it
  char *features;
  // The machine for the last triple asked for. It keeps its subtargets, which are slow to make.
  char *machine_triple, *layout;
  char *default_gpu; // of functions that name none: -mcpu's, or else the triple's
  LLVMTargetMachineRef machine;
};

void target_initialize_llvm(void);
// On failure, `*unknown` tells whether `*error` is a flag that the libraries lack, or a message.
bool target_configure(struct target *target, const struct request *request, bool *unknown,
                      char **error);

bool target_flags_name_triple(const struct target *target);
// The triple that llc would compile for.
char *target_triple(const struct target *target, const char *module_triple);
// Sets `machine`, `layout` and `default_gpu`.
bool target_select(struct target *target, const char *triple, char **error);
