// How a function says why it failed: it returns false and leaves a message for the caller to free.
#pragma once

#include "support/memory.h"

#include <stdbool.h>

// return FAIL(error, "%s: is empty", path);
#define FAIL(error, ...) (*(error) = xformat(__VA_ARGS__), false)
// The same after a system call, whose reason is added.
#define FAIL_ERRNO(error, ...) (*(error) = error_with_errno(__VA_ARGS__), false)

// strerror(), and which limit of the system causes this error, if one does.
char *error_describe(int number);
__attribute__((format(printf, 1, 2))) char *error_with_errno(const char *format, ...);
