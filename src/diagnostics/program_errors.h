// Recognizes the messages with which LLVM means to refuse a program. A message alone proves
// nothing, as LLVM prints each of them for bugs of its own too; see analysis/cause.h.
#pragma once

#include "diagnostics/failure.h"

// Whether the message says that the program exceeds a limit, or uses what its target does not have.
bool failure_blames_program(const struct failure *failure);
// Whether instruction selection fails on an AMDGPU intrinsic, which the GPU may simply lack.
bool failure_names_target_intrinsic(const struct failure *failure);
// Reads the two numbers of a message such as "local memory (80000) exceeds limit (65536)". Returns
// false if the message does not have both.
bool failure_read_limit(const struct failure *failure, unsigned long *needed, unsigned long *limit);
