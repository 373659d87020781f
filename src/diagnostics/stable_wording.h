// Takes out of a compiler's message whatever changes while a module shrinks.
#pragma once

#define DIGITS "0123456789"
#define WORD_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS

// Cuts the source location and every mention of the function from the message, in place, and
// returns what is left. Sets `function` to a copy of the name, if the message has one.
char *wording_strip_place(char *message, char **function);
// The message without numbers, addresses, quoted text, names of values and final punctuation.
char *wording_generalize(const char *message);
// Puts the older spelling in the place of words that a later release has changed, so that an id
// stays what it was.
void wording_respell(char **signature);
