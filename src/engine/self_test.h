// Whether the engine works with a library that it was not built with.
#pragma once

#include "protocol/problem.h"

#include <stdbool.h>

// Reads, inspects, edits, prints and compiles a small function. A library that is too different
// may crash instead.
bool self_test_run(struct problem *problem);
