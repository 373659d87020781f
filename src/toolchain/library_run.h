// Compiles in a child of an engine, through LLVM's shared library. If the candidate was edited in
// such a child, that very child compiles it.
#pragma once

#include "toolchain/toolchain.h"

void library_run(struct toolchain *toolchain, struct candidate *candidate,
                 const struct run_request *request, const struct cancel *cancel,
                 struct compilation *compilation);
