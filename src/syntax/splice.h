// Replaces pieces of a text. The engine's passes over printed IR and the driver's editors of text
// all make their edits this way.
#pragma once

#include "support/text.h"

struct splice {
  const char *begin, *end;
  char *replacement; // NULL stands for the empty string.
  size_t order;      // The number of splices that were added before this one.
};

struct splices {
  struct splice *items;
  size_t count;
};

// Takes the replacement.
void splices_add(struct splices *splices, const char *begin, const char *end, char *replacement);
// Puts the spliced original in the place of `text`, and frees the splices. Of two splices that
// overlap, the one that starts first counts; if both start at one place, the one added first does.
void splices_apply(struct splices *splices, const char *original, struct text *text);
