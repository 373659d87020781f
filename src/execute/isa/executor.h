// The executor runs a kernel of llc's assembly for amdhsa, wave by wave. It models what
// instructions compute, and neither hazards, nor caches, nor time.
#pragma once

#include "execute/isa/assembly.h"
#include "execute/isa/options.h"

struct execution executor_run(struct assembly *assembly, const char *kernel,
                              const struct launch *launch, const struct executor_options *options);
