// Reads the messages of failed assertions and of llvm_unreachable into a failure. The signature
// still lacks the pass, which classify.c adds from the stack dump.
#pragma once

#include "diagnostics/failure.h"

// Reads a line of the form "llc: FILE:LINE: FUNCTION: Assertion `CONDITION' failed." Returns false
// for any other line. An assertion that many bugs share, such as that of cast<Ty>(), gets a weak
// signature.
bool assertion_read(const char *line, struct failure *failure);
// Reads the message of llvm_unreachable. `reason` is the line before "UNREACHABLE executed", or "";
// `place` is the text that follows those words.
void assertion_read_unreachable(const char *reason, const char *place, struct failure *failure);
// Returns where the output reports an assertion or llvm_unreachable whose signature needs no
// callers from the backtrace. Returns NULL if the output has none, or if its assertion is shared.
const char *assertion_find_unshared(const char *printed);
// Whether the function is a cast, container or accessor, whose assertions blame its caller.
bool assertion_is_helper(const char *function);
