// Finds memory accesses that are plainly wrong, whatever the compiler does with them. An edit that
// adds such an access may reach the input's error message for a reason that the input did not have.
#pragma once

#include "engine/ir/values.h"

// Counts the accesses that go through null, undef or poison, lie outside their alloca or global
// variable, or claim more alignment than their address has. Each null that an initializer casts or
// offsets counts too.
uint64_t invalid_accesses_count(LLVMModuleRef module);
