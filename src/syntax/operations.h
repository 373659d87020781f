// An operation is an opcode or an intrinsic with its types: "fmul fp128", "store <4 x i8>
// addrspace(7)". Reducing a weak failure deletes operations and shortens vectors but changes
// nothing else about them. Ids are made from these spellings, which must therefore never change.
#pragma once

#include "support/list.h"

// That of a line of printed IR; NULL for a line that is no instruction, or none of note.
char *operation_of(const char *line);
// The distinct operations of printed IR or MIR, sorted: those of `function` if the module defines
// it, and otherwise all.
struct list operations_in(const char *module, const char *function);
// Without the lengths of vectors, as in "<4 x i8>" and in an intrinsic's ".v4i8".
char *operation_shape(const char *operation);
// The distinct shapes, sorted.
struct list operation_shapes(const struct list *operations);
