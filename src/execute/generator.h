// Makes launches for a kernel from a fixed seed.
//
// The reference runs the kernel while the launch is made, so each place in a buffer gets a value of
// the type with which it is loaded. Most values are near an edge. A work-item that meets undefined
// behaviour gets tamer values, and the others keep theirs.
#pragma once

#include "execute/judge.h"

// Returns the kernel's launch with this number, on which the reference may still stop. Its steps
// are added to `steps`.
struct launch launch_generate(struct module *module, const struct function *kernel, unsigned number,
                              uint64_t *steps);
