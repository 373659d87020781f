// The size order of protocol/messages.h, which says what "smaller" means.
#pragma once

#include "engine/parsed_module.h"

// The user's own input counts as larger than any printed module.
struct module_facts size_measure(const struct parsed_module *parsed);
// The alignment that the memory operation would get if the text gave none; 0 for other
// instructions.
unsigned natural_alignment(const struct parsed_module *parsed, LLVMValueRef instruction);
