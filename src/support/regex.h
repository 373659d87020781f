// Compiles a user's POSIX extended regular expression, which is matched against single lines.
#pragma once

#include <regex.h>
#include <stdbool.h>

bool regex_compile(regex_t *regex, const char *pattern, char **error);
