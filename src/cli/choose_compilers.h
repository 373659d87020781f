// Turns --llvm, --good, --also and the program after "--" into the toolchains of a run.
#pragma once

#include "cli/options.h"

// Completes `options->settings.compilers`. The machine is searched for LLVMs that were not known
// when amdgpu-reduce was built, but only if this run could use them.
bool choose_compilers(struct options *options, const struct cancel *cancel, char **error);
