// Tables of shell patterns, as fnmatch() reads them.
#pragma once

#include "support/memory.h"

#include <fnmatch.h>
#include <stdbool.h>

static inline bool wildcards_match(const char *const *patterns, size_t count, const char *string) {
  for (size_t i = 0; i < count; i++)
    if (fnmatch(patterns[i], string, 0) == 0)
      return true;
  return false;
}

#define MATCHES_ANY(patterns, string) wildcards_match(patterns, COUNT_OF(patterns), string)
