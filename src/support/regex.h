// A user's POSIX extended expression, for finding a line.
#pragma once

#include <regex.h>
#include <stdbool.h>

bool regex_compile(regex_t *regex, const char *pattern, char **error);
