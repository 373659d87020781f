// A module with what is known about it.
#pragma once

#include "oracle/failure.h"
#include "support/protocol.h"

struct specimen {
  struct text text;
  bool is_printed; // by an engine; otherwise it is the user's own text or bitcode
  struct module_facts facts;
  bool has_failure;
  struct failure failure;
  double processor_seconds; // that the engine took to fail; 0 if not known
};

struct specimens {
  struct specimen *items;
  size_t count;
};

void specimen_copy(struct specimen *copy, const struct specimen *specimen);
void specimen_free(struct specimen *specimen);
void specimens_free(struct specimens *specimens);
