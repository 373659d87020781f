// Failed assertions and llvm_unreachable. The signature still lacks the pass, which the stack
// gives.
#pragma once

#include "diagnostics/failure.h"

// "llc: FILE:LINE: FUNCTION: Assertion `CONDITION' failed." False for any other line. One that many
// bugs share, such as that of cast<Ty>(), is left weak.
bool assertion_read(const char *line, struct failure *failure);
// `reason` is the line before "UNREACHABLE executed", or ""; `place` is what follows those words.
void assertion_read_unreachable(const char *reason, const char *place, struct failure *failure);
// Where such a failure is told, if its signature needs no callers; or NULL.
const char *assertion_find_unshared(const char *printed);
// Whether a frame of this name only passes a request on to such an assertion.
bool assertion_is_helper(const char *function);
