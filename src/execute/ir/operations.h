// The meaning of each instruction and intrinsic that works on one element at a time.
#pragma once

#include "execute/ir/module.h"

// The operands of one element. A function sets the state where its result is not defined.
struct computation {
  const struct instruction *instruction;
  const struct type *from, *to; // The element types of the first operand and of the result.
  struct scalar operands[3];
  enum value_state state;
  bool has_overflow;
  const char *undefined; // The kind of undefined behaviour, or NULL.
};

enum result_form { RESULT_PLAIN, RESULT_TRUTH, RESULT_WITH_OVERFLOW };

struct operation {
  const char *name; // An intrinsic's name has no "llvm." and ends with a dot.
  size_t operands;
  // The kinds of the first operand and of the result: i for an integer, f for a real, p for a
  // pointer, and x for an integer or a pointer.
  const char *kinds;
  enum result_form result;
  uint128 (*compute)(struct computation *computation);
};

extern const struct operation integer_operations[], real_operations[]; // Each ends with zeros.

// Both return NULL for a name that is not modelled.
const struct operation *operation_named(const char *opcode, size_t length);
const struct operation *operation_of_intrinsic(const char *name, bool is_reduction);
bool operation_takes(const struct operation *operation, const struct type *first,
                     const struct type *result);

// A predicate is the set of the relations under which it holds.
enum { IS_EQUAL = 1, IS_GREATER = 2, IS_LESS = 4, IS_UNORDERED = 8, IS_SIGNED = 16 };
bool relations_of(struct token predicate, uint64_t *relations);

// Rounds to the nearest value of the type. The bits of a NaN are not determined.
struct scalar real_encode(long double real, const struct type *type);
double real_decode(uint128 bits, const struct type *type);
