// Does the first step with any input, which is to find a toolchain and a command under which the
// input fails as the user has asked.
#pragma once

#include "reduce/baseline.h"
#include "reduce/baseline_request.h"

// Always returns a baseline. Its status says whether the input fails.
const struct baseline *baseline_find(const struct baseline_request *request,
                                     const struct cancel *cancel);
// The baseline may be NULL.
void baseline_free(const struct baseline *baseline);
