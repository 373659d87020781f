// llc's and opt's flags, turned into LLVM's options and a target machine.
#pragma once

#include "support/protocol.h"

#include <llvm-c/TargetMachine.h>

struct target {
  enum tool tool;
  bool only_edits, stops_early, has_stayed;
  struct list flags;
  const char *gpu; // "" if the flags name none
  char *features;
  // The machine for the last triple asked for. It keeps its subtargets, which are slow to make.
  char *machine_triple, *layout;
  LLVMTargetMachineRef machine;
};

void target_initialize_llvm(void);
// On failure, `*unknown` tells whether `*error` is a flag that the libraries lack, or a message.
bool target_configure(struct target *target, const struct request *request, bool *unknown,
                      char **error);
// Gives one option to LLVM's libraries.
void target_set_option(const char *flag);

bool target_flags_name_triple(const struct target *target);
// The triple that llc would compile for.
char *target_triple(const struct target *target, const char *module_triple);
// Sets `machine` and `layout`.
bool target_select(struct target *target, const char *triple, char **error);
bool triple_is_r600(const char *triple);
