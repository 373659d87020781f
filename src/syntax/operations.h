// Lists the operations of a module. An operation is an opcode or an intrinsic with its types, such
// as "fmul fp128" or "store <4 x i8> addrspace(7)". The reduction of a failure with a weak
// signature deletes operations and shortens vectors, but changes nothing else about them. Ids are
// made from these spellings, which must therefore never change.
#pragma once

#include "support/list.h"

// Returns the operation on a line of printed IR. Returns NULL if the line is not an instruction, or
// is an instruction that any function has, such as `ret` or `br`.
char *operation_of(const char *line);
// Returns the distinct operations of printed IR, sorted. Only `function` is read if the
// module defines it, and otherwise the whole module.
struct list operations_in(const char *module, const char *function);
// Returns the operation's shape, which is the operation without its vector lengths, such as the 4
// in "<4 x i8>" and in an intrinsic's ".v4i8".
char *operation_shape(const char *operation);
// Returns the distinct shapes of the operations, sorted.
struct list operation_shapes(const struct list *operations);
