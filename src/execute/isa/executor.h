// The executor runs a kernel of llc's assembly for amdhsa, wave by wave. It models what
// instructions compute, and neither hazards, nor caches, nor time.
#pragma once

#include "execute/isa/assembly.h"
#include "execute/isa/options.h"

// Runs the kernel over the whole launch. The ending is NOT_MODELLED if the assembly is outside the
// subset.
struct execution executor_run(struct assembly *assembly, const char *kernel,
                              const struct launch *launch, const struct executor_options *options);
