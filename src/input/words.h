// The words of a shell line, both ways. Nothing is ever expanded or run.
#pragma once

#include "support/list.h"

// Adds the words of the line's first simple command, without its redirections, and returns what
// follows the `|`, `&&` or `;` that ends it. Call it again until nothing is left.
const char *words_read(const char *line, struct list *words);
// A word as printable text on one line, which words_read(), a shell and lit read back as it is.
// A control character is written $'\x0a': lit and old shells take that for plain text.
char *words_quote(const char *word);
