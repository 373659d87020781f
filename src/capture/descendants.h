// Lists the processes that this one has started, and those that they have started in turn.
#pragma once

#include "support/memory.h"

#include <sys/types.h>

struct descendant {
  pid_t id, parent;
  double processor_seconds;
};

struct descendants {
  struct descendant *items;
  size_t count;
};

// A process whose parent has ended is not found. The caller frees the items.
struct descendants descendants_list(void);
