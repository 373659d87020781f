// Checks that the assembly which llc has written is the code of the module. A status of 0 does not
// show that: llc deletes a function whose features the GPU lacks, writes nothing at all in some
// unfinished modes, and compiles an intrinsic that it does not know as a call.
#pragma once

#include <stdbool.h>

// Whether the assembly has each function of the IR that LLVM may not discard, and at least one
// function if the IR defines any.
bool assembly_has_functions_of(const char *assembly, const char *module);
// Whether the assembly takes the address of an intrinsic that the IR calls.
bool assembly_calls_intrinsic(const char *assembly, const char *module);
