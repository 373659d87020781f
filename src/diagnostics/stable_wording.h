// Takes out of a compiler's message whatever changes while a module shrinks.
#pragma once

// Cuts the source location and every mention of the function from the message, in place, and
// returns what is left. Sets `function` to a copy of the name, if the message has one.
char *wording_strip_place(char *message, char **function);
// Returns the message with placeholders for its numbers, addresses, quoted text and names of
// values, and without final punctuation. Address spaces and the names of intrinsics are kept.
char *wording_generalize(const char *message);
// Replaces words that a later release of LLVM has changed with their older spelling, so that a
// failure has the same id in every release.
void wording_respell(char **signature);
