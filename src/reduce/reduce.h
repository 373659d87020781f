// Runs one whole reduction: the search, the confirmation of its result, and the retries if either
// meets trouble.
#pragma once

#include "reduce/reduction.h"

struct reduction reduce(const struct reduce_request *request);
