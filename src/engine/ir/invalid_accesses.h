// Code that is plainly wrong, whatever the compiler does with it. An edit that adds some may reach
// the input's message for a reason that the input did not have.
#pragma once

#include "engine/ir/values.h"

// Accesses through null, undef or poison, or outside an alloca or variable, or more aligned than
// that; and initializers that compute with null.
uint64_t invalid_accesses_count(LLVMModuleRef module);
