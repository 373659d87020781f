// llc's and opt's flags, turned into LLVM's options and a target machine.
#pragma once

#include "protocol/messages.h"
#include "syntax/triple.h"

#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <sys/types.h>

struct target {
  enum tool tool;
  bool only_edits, stops_early;
  pid_t configured_by;
  struct list flags;
  const char *gpu; // of -mcpu; "" without it
  char *features;
  // The machine for the last triple asked for. It keeps its subtargets, which are slow to make.
  char *machine_triple, *layout;
  char *default_gpu; // of functions that name none: -mcpu's, or else the triple's
  LLVMTargetMachineRef machine;
};

void target_initialize_llvm(void);
bool target_configure(struct target *target, const struct configure_message *configure,
                      const struct list *flags, struct problem *problem);
// The triple that llc would compile for.
char *target_triple(const struct target *target, const char *module_triple);
// Sets `machine`, `layout` and `default_gpu`.
bool target_select(struct target *target, const char *triple, struct problem *problem);
