// Evaluates the symbols that llc defines with `.set` for the resources of a function with calls,
// such as "max(32, callee.num_vgpr)".
#pragma once

#include "support/map.h"

// Zero-initialize the symbols but for the assembly, which is indexed on first use.
struct assembly_symbols {
  const char *assembly;
  struct map definitions, values;
};

// Returns the value of the expression at `*at`, and moves `*at` behind it. The value is negative if
// the expression has more than numbers, symbols, sums and max().
long assembly_evaluate(struct assembly_symbols *symbols, const char **at);
void assembly_symbols_free(struct assembly_symbols *symbols);
