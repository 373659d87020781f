// A test's function is named for what it tests, as those of LLVM's own tests are.
#pragma once

#include "diagnostics/failure.h"

// "sin_f64" or "g_phi", from the IR or MIR of the function, or of the module if that is "".
char *test_name(const char *module, const char *function, const struct failure *failure);

// "addrspace_3" for addrspace(3).
char *test_name_of_words(const char *words);

// The IR or MIR with another name for a function. Both are plain.
char *test_rename(const char *module, const char *old, const char *name);
