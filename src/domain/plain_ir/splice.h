// Replacements of pieces of a text.
#pragma once

#include "support/text.h"

struct splice {
  const char *begin, *end;
  char *replacement; // or NULL for nothing
  size_t order;
};

struct splices {
  struct splice *items;
  size_t count;
};

// Takes the replacement.
void splices_add(struct splices *splices, const char *begin, const char *end, char *replacement);
// Puts the spliced text in place of `text`, unless there is no splice, and frees the splices. Of
// two that overlap, the one that starts first counts.
void splices_apply(struct splices *splices, const char *original, struct text *text);
