// Measures a module. The size is a struct size of protocol/messages.h, whose order defines when a
// candidate is smaller.
#pragma once

#include "engine/parsed_module.h"

// Returns the module's size and its other counts. The user's own input has no printed text, and
// counts as larger than any printed module.
struct module_facts size_measure(const struct parsed_module *parsed);
// Returns the alignment that a memory access or an alloca would get if the text gave none. Returns
// 0 for other instructions, and for types without a fixed size.
unsigned natural_alignment(const struct parsed_module *parsed, LLVMValueRef instruction);
