// Evaluates the instructions that have no effect but their result.
#pragma once

#include "execute/ir/module.h"

// `frame` holds the values of the function, and is NULL for a constant expression.
static inline const struct scalar *value_of(const struct operand *operand,
                                            const struct scalar *frame) {
  return operand->constant ? operand->constant : frame + operand->slot;
}

// Stores the result. Returns the kind of undefined behaviour that the instruction has, or NULL.
const char *pure_evaluate(const struct instruction *instruction, const struct scalar *frame,
                          struct scalar *result);
// Turns each scalar that breaks a promise into poison. Returns false if that is undefined
// behaviour.
bool promises_apply(const struct promises *promises, const struct type *type, struct scalar *value);
