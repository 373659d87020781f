// Finds the definitions of functions in IR that LLVM has printed.
#pragma once

#include "syntax/tokens.h"

struct definition {
  const char *begin, *end;
  struct token name;
};

// Returns the first global name on the line, which on a `define` line is the function's.
struct token definition_name(const char *line);
// Whether the name is spelled the same in IR and in assembly.
bool definition_name_is_plain(struct token name);
// Finds the module's only function definition. Returns false unless the module defines exactly one
// function, and that function has a plain name.
bool definition_find_only(const char *module, struct definition *definition);
