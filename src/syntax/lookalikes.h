// Undoes what browsers, word processors, terminals and Windows do to pasted text: curly quotes,
// special spaces and dashes, colour codes and CRLF line ends.
#pragma once

#include "support/text.h"

// A lookalike is a Unicode character that stands for an ASCII character, or for nothing.
struct lookalike {
  const char *bytes;
  const char *plain;
};

// Returns the lookalike that the string starts with, or NULL.
const struct lookalike *lookalike_at(const char *string);
// Makes every line end a newline, drops colour codes, and replaces lookalikes outside IR's string
// literals.
void lookalikes_replace(struct text *text);
