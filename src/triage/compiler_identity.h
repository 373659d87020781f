// Tells one build of the compiler from another that has the same path or version, so that a triage
// does its work again after the compiler is rebuilt.
#pragma once

#include "reduce/settings.h"

// Returns a hash that is the same on every machine that has this build of the compiler.
uint64_t compiler_identity(const struct settings *settings, const struct cancel *cancel);
