// Undoes what browsers, word processors, terminals and Windows do to text.
#pragma once

#include "support/text.h"

// A character that stands for a plain one, or for nothing.
struct lookalike {
  const char *bytes;
  const char *plain;
};

// The lookalike that the string starts with, or NULL.
const struct lookalike *lookalike_at(const char *string);
// Makes every line end a newline, drops colour codes, and replaces lookalikes outside IR's string
// literals.
void lookalikes_replace(struct text *text);
