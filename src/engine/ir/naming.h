// The short regular name that each value, block and symbol should have.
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

// Those whose names are not the regular ones yet.
struct renamings naming_irregular(LLVMModuleRef module);
void naming_apply(const struct renamings *renamings);

// Whether a function's declaration comes before some definition; they belong last.
bool naming_has_early_declaration(LLVMModuleRef module);

// The regular name for the structure type or comdat that this line defines, or NULL if it defines
// neither. `counts` starts as zeros and numbers them.
char *naming_of_definition(const char *line, unsigned counts[2]);
