// Measures how much LDS a module really needs. LLVM may count more than that for a kernel, which is
// a bug. An edit that raised the real need, as by joining the arrays of two kernels, would turn
// that bug into a program that is too large for any compiler.
#pragma once

#include <llvm-c/Core.h>
#include <stdint.h>

// Returns the most bytes of LDS that one function reaches, by itself or through the functions that
// it refers to. Each variable counts with the padding that LLVM may give it.
uint64_t lds_most_reached(LLVMModuleRef module);
