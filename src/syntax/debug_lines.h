// Finds the source lines that the instructions of printed IR came from, by their !dbg locations.
#pragma once

#include "support/list.h"

struct source_place {
  char *file, *function;
  unsigned long line;
  // The place may be only near the code, as the code is optimized or has no line of its own.
  bool is_inexact;
  bool is_caller; // The previous place in the list was inlined at this place.
};

struct source_places {
  struct source_place *items;
  size_t count;
};

// Returns the source places of the instructions whose operations have these shapes (see
// syntax/operations.h). If that finds none, returns the places of all instructions, or else those
// of the functions. No place is listed twice.
struct source_places debug_lines_read(const char *module, const struct list *shapes);
void source_places_free(struct source_places *places);
