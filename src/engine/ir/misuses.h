// Counts the places where a module breaks a rule that this release of LLVM may not check, but that
// a later release, or the hardware, does. An edit that adds such a place can keep the input's
// message while it changes the bug, and the fix for the input would not fix the result.
#pragma once

#include <llvm-c/Core.h>
#include <stdint.h>

// Each kind has a count of its own, so that an edit cannot trade one kind for another.

// Counts the divergent values in scalar operands, such as an `s` constraint or an inreg argument.
uint64_t misuses_count_divergent_scalars(LLVMModuleRef module);
// Counts the calls of an intrinsic that does not return which are not followed by `unreachable`.
uint64_t misuses_count_false_returns(LLVMModuleRef module);
