// Chooses the regular name of each value, block and symbol. A regular name is a short stem that
// says what the value is, such as %load, %ptr or @kernel, with a number if the stem is shared.
#pragma once

#include "syntax/tokens.h"

#include <llvm-c/Core.h>

struct renaming {
  LLVMValueRef value;
  char name[24];
};

struct renamings {
  struct renaming *items;
  size_t count;
};

// Returns a renaming for each value, block and symbol that does not have its regular name yet.
struct renamings naming_irregular(LLVMModuleRef module);
void naming_apply(const struct renamings *renamings);

// Whether a function declaration comes before some definition. Declarations belong last.
bool naming_has_early_declaration(LLVMModuleRef module);

// Returns the regular name for the structure type or comdat that this line defines, or NULL if the
// line defines neither. `counts` holds the next number for each of the two, and starts as zeros.
char *naming_of_definition(const char *line, unsigned counts[2]);
