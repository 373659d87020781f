// What the guards promise of kernels. Passes avoid the edits that would break it; this is the check
// that none has.
#pragma once

#include "engine/edit/edit_context.h"

struct kernel_contract {
  unsigned guards;
  struct map kernels;   // from a name's hash to that of what must stay
  struct map undefined; // see engine/ir/undefined_behaviour.h
};

struct kernel_contract kernel_contract_of(LLVMModuleRef module, unsigned guards);
// For the very module that the contract was made of, after an edit: it has no new undefined
// behaviour.
bool kernel_contract_holds_in_place(const struct kernel_contract *contract,
                                    const struct edit *edit);
// For that module read anew. A kernel may have gone. Frees the contract.
bool kernel_contract_holds(struct kernel_contract *contract, LLVMModuleRef module);
