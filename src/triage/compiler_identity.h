// What tells one build of the compiler from another behind the same path or version.
#pragma once

#include "reduce/settings.h"

// A hash, the same on every machine that has this build.
uint64_t compiler_identity(const struct settings *settings, const struct cancel *cancel);
