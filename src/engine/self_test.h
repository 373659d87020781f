// Checks that the engine works with an LLVM library that it was not built against.
#pragma once

#include "protocol/problem.h"

#include <stdbool.h>

// Reads, inspects, edits, prints and compiles a small function, and returns whether every step
// worked. A library that is too different may crash instead.
bool self_test_run(struct problem *problem);
