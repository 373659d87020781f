// A value's type cannot be changed in LLVM, but its spelling can: these change one type everywhere
// in the printed module.
#pragma once

#include "support/list.h"
#include "syntax/tokens.h"

// The distinct spellings in a module, in order of appearance.
struct spellings {
  struct list scalars;    // i64
  struct list sequences;  // <4 x float>, [8 x i32]
  struct list structures; // { i32, float }, %struct.S
  struct list spaces;     // addrspace(1)
};

struct spellings spellings_find(const char *text);
void spellings_free(struct spellings *spellings);
// Replaces every whole-token `from`. A cast that then changes nothing becomes a bitcast.
char *retype(const char *text, const char *from, const char *to);
// The length and element of a vector or array; the caller frees the element.
unsigned long sequence_parts(const char *spelling, char **element);
char *sequence_with_length(const char *spelling, unsigned long length);
