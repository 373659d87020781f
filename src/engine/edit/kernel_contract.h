// Checks that an edit has kept what the guards (see protocol/guards.h) promise about kernels: their
// names, calling conventions and parameters stay, and no undefined behaviour is added. Passes try
// to avoid edits that break these promises, and this check catches the rest. Kernels are matched by
// name, so their conventions and parameters are checked only under GUARD_KERNEL_NAMES.
#pragma once

#include "engine/edit/edit_context.h"

struct kernel_contract {
  unsigned guards;
  LLVMModuleRef original; // This is a copy of the module before the edit.
  // Maps the hash of each kernel's name to the hash of the properties that must stay.
  struct map kernels;
  // This set holds what undefined_behaviour_find() found before the edit.
  struct map undefined;
};

// Records the module's state before an edit. Without GUARD_LAUNCH the contract is empty, and always
// holds.
struct kernel_contract kernel_contract_of(LLVMModuleRef module, unsigned guards);
// Whether the edit has added no undefined behaviour. This compares instructions by identity, so the
// edited module must be the very one that the contract was made from.
bool kernel_contract_holds_in_place(const struct kernel_contract *contract,
                                    const struct edit *edit);
// Returns whether the contract holds for the edited module after it was printed and parsed again.
// An edit may remove a kernel. Frees the contract's maps, but not its copy of the module.
bool kernel_contract_finish(struct kernel_contract *contract, LLVMModuleRef module);
