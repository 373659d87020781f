// Splits a shell line into words, and quotes words for a shell line. Nothing is ever expanded or
// run.
#pragma once

#include "support/list.h"

// Adds the words of the line's first simple command, without its redirections, and returns what
// follows the `|`, `&&` or `;` that ends it. Call it again until nothing is left.
const char *shell_words_read(const char *line, struct list *words);
// Quotes a word as printable text on one line, which shell_words_read(), a shell and lit read back
// unchanged. The exception is a control character: it is written as $'\x0a', which lit and old
// shells take for plain text.
char *shell_quote(const char *word);
// Returns a whole command line, with each word quoted by shell_quote().
char *shell_line(const char *program, const struct list *arguments);
