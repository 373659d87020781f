// Finds the baseline of an input that may not fail as it stands. The input may hold several
// modules, quote the failure that it means, have lost its metadata, or need opt or another flag.
// Each of these is settled by compiling.
#pragma once

#include "reduce/baseline.h"
#include "reduce/baseline_request.h"

// Returns the baseline, whatever its status. `input` and `compilers` are those of the request, and
// are changed to what the baseline has used.
const struct baseline *reproduction_find(struct baseline_request *request, struct input *input,
                                         struct compiler_choice *compilers,
                                         const struct cancel *cancel);
