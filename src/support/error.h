// How a function says why it failed: it returns false and leaves a message for the caller to free.
#pragma once

#include "support/memory.h"

#include <stdbool.h>

// Stores a formatted message and yields false, as in `return FAIL(error, "%s: is empty", path);`.
#define FAIL(error, ...) (*(error) = xformat(__VA_ARGS__), false)
// Works like FAIL(), and appends the description of errno. Use it after a failed system call.
#define FAIL_ERRNO(error, ...) (*(error) = error_with_errno(__VA_ARGS__), false)

// Returns the text of strerror(), with advice on which limit of the system to raise if a limit
// causes this error.
char *error_describe(int number);
__attribute__((format(printf, 1, 2))) char *error_with_errno(const char *format, ...);
