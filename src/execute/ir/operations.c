#include "execute/ir/operations.h"

#include <string.h>

static const struct operation *find(const char *name, size_t length, bool is_intrinsic) {
  const struct operation *tables[] = {integer_operations, real_operations};
  for (size_t i = 0; i < COUNT_OF(tables); i++) {
    for (const struct operation *row = tables[i]; row->name; row++) {
      // The row of an intrinsic ends with a dot, after which the name goes on with its types.
      size_t own = strlen(row->name);
      if (strncmp(name, row->name, own) == 0 &&
          (is_intrinsic ? row->name[own - 1] == '.' : own == length))
        return row;
    }
  }
  return NULL;
}

const struct operation *operation_named(const char *opcode, size_t length) {
  return find(opcode, length, /*is_intrinsic=*/false);
}

const struct operation *operation_of_intrinsic(const char *name, bool is_reduction) {
  // Some intrinsics have no types in their names, and so no dot after them.
  FREED char *dotted = xformat("%.*s.", (int)strcspn(name, "("), name);
  const struct operation *operation = find(dotted, 0, /*is_intrinsic=*/true);
  if (!is_reduction)
    return operation;
  // A reduction repeats an integer intrinsic or instruction of two operands, such as umax or add.
  operation = operation ? operation : operation_named(name, strcspn(name, "."));
  return operation && operation->operands == 2 && *operation->kinds == 'i' ? operation : NULL;
}

static bool is_of_kind(const struct type *type, char letter) {
  enum type_kind kind = type->kind <= TYPE_VECTOR ? type->element->kind : TYPE_VOID;
  return (kind == TYPE_INTEGER && strchr("ix", letter)) || (kind == TYPE_REAL && letter == 'f') ||
         (kind == TYPE_POINTER && strchr("px", letter));
}

bool operation_takes(const struct operation *operation, const struct type *first,
                     const struct type *result) {
  return is_of_kind(first, operation->kinds[0]) &&
         (operation->result == RESULT_WITH_OVERFLOW || is_of_kind(result, operation->kinds[1]));
}

bool relations_of(struct token predicate, uint64_t *relations) {
  // A name's place in this list is its set of relations, as in LLVM's numbering.
  static const char *const names[] = {"false", "eq", "gt", "ge", "lt", "le", "ne", "rd"};
  *relations = token_is(predicate, "true")  ? IS_EQUAL | IS_GREATER | IS_LESS | IS_UNORDERED
               : token_is(predicate, "uno") ? IS_UNORDERED
                                            : 0;
  bool is_known = *relations;
  if (token_length(predicate) == 3)
    *relations |= *predicate.begin == 'u' ? IS_UNORDERED : *predicate.begin == 's' ? IS_SIGNED : 0;
  predicate.begin += token_length(predicate) == 3;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    is_known |= token_is(predicate, names[i]);
    *relations |= token_is(predicate, names[i]) ? i : 0;
  }
  return is_known;
}
