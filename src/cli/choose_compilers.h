// From --llvm, --also and the program after "--" to engines and binaries.
#pragma once

#include "cli/options.h"

// It looks for LLVMs that the build never saw only if this run could use them.
bool choose_compilers(struct options *options, const struct cancel *cancel, char **error);
