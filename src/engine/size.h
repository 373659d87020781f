// The size order of support/protocol.h, which says what "smaller" means.
#pragma once

#include "engine/unit.h"

// The user's own input counts as larger than any printed module.
struct module_facts size_measure(const struct unit *unit);
// The alignment that the memory operation would get if the text gave none; 0 for other
// instructions.
unsigned natural_alignment(const struct unit *unit, LLVMValueRef instruction);
