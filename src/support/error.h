// How a function says why it failed: it returns false and leaves a message for the caller to free.
#pragma once

#include "support/memory.h"

#include <stdbool.h>

// return FAIL(error, "%s: is empty", path);
#define FAIL(error, ...) (*(error) = xformat(__VA_ARGS__), false)
