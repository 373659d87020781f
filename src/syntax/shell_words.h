// The words of a shell line, both ways. Nothing is ever expanded or run.
#pragma once

#include "support/list.h"

// Adds the words of the line's first simple command, without its redirections, and returns what
// follows the `|`, `&&` or `;` that ends it. Call it again until nothing is left.
const char *shell_words_read(const char *line, struct list *words);
// A word as printable text on one line, which shell_words_read(), a shell and lit read back as it
// is. A control character is written $'\x0a': lit and old shells take that for plain text.
char *shell_quote(const char *word);
// A whole command, with each word quoted so.
char *shell_line(const char *program, const struct list *arguments);
