// Finds hazards: code that would hang or fault a GPU. A copy of the module is optimized first, so
// that values are judged by what they fold to and not by how they are spelled. For example, `udiv
// %x, (zext 0)` divides by zero, and so does a division by a parameter that is passed 0.
// Under GUARD_LAUNCH, which --keep-abi, --wrong-code and --worse set, kernel_contract.c rejects an
// edit that adds such code. These hazards are not the counts of `struct hazards`.
#pragma once

#include <llvm-c/Core.h>
#include <stdbool.h>

// Whether the edited module has more hazards of any kind than the original has. The kinds are
// endless loops; divisions by zero; accesses through null, through a plain number or outside an
// object; and uses of poison. Neither module is changed.
bool folded_hazards_grow(LLVMModuleRef original, LLVMModuleRef edited);
