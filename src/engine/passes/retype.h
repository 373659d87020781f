// Replaces one type with another throughout the printed module. LLVM cannot change the type of a
// value, so these functions work on the type's spelling in the text.
#pragma once

#include "support/list.h"
#include "syntax/tokens.h"

// The distinct spellings of types and address spaces in a module, in order of appearance.
struct spellings {
  struct list scalars;    // An example is i64.
  struct list sequences;  // Examples are <4 x float> and [8 x i32].
  struct list structures; // Examples are { i32, float } and %struct.S.
  struct list spaces;     // An example is addrspace(1).
};

struct spellings spellings_find(const char *text);
void spellings_free(struct spellings *spellings);
// Returns a copy of `text` with the type `from` replaced by `to`, except in metadata nodes and
// attribute groups. A cast between types that have become equal is turned into a bitcast.
char *retype(const char *text, const char *from, const char *to);
// Returns the length of a vector or array type, and stores the spelling of its element type in
// `element`. The caller frees that string.
unsigned long sequence_parts(const char *spelling, char **element);
// Returns the spelling of the same vector or array type with another length.
char *sequence_with_length(const char *spelling, unsigned long length);
