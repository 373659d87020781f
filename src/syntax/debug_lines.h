// Where the instructions of printed IR came from, by their !dbg locations.
#pragma once

#include "support/list.h"

struct source_place {
  char *file, *function;
  unsigned long line;
  bool is_caller; // the place before it is inlined here
};

struct source_places {
  struct source_place *items;
  size_t count;
};

// Of the instructions whose operations have these shapes; of all, if none has. No place stands
// twice.
struct source_places debug_lines_read(const char *module, const struct list *shapes);
void source_places_free(struct source_places *places);
