// Decides whether a toolchain's library or its real tool serves a run.
#pragma once

#include "toolchain/toolchain.h"

// The `compile` function of every real toolchain.
void dispatch_compile(struct toolchain *toolchain, struct candidate *candidate,
                      const struct run_request *request, const struct cancel *cancel,
                      struct compilation *compilation);
