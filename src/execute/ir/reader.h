// The parts of the reader of IR: types in read_type.c, values in read_value.c, and functions in
// read_function.c. Where the text has what is not modelled, each jumps to `refusal`.
#pragma once

#include "execute/ir/module.h"

enum { MAX_SCALARS = 1 << 16, MAX_NESTING = 32, MAX_EXPRESSION_OPERANDS = 16 };

struct reader {
  struct module *module;
  struct function *function;
  struct token token;
  struct map slots; // This maps a local name to its first operand in the function.
  unsigned depth;
  jmp_buf refusal;
};

static inline _Noreturn void refuse(struct reader *reader) {
  longjmp(reader->refusal, 1);
}

static inline void require(struct reader *reader, bool is_modelled) {
  if (!is_modelled)
    refuse(reader);
}

// Returns the current token, and moves past it. No token of the next line is ever taken.
static inline struct token take(struct reader *reader) {
  struct token taken = reader->token;
  require(reader, !token_ends_line(taken));
  reader->token = token_after(taken);
  return taken;
}

static inline bool accept(struct reader *reader, const char *spelling) {
  return token_is(reader->token, spelling) && take(reader).kind;
}

static inline void expect(struct reader *reader, const char *spelling) {
  require(reader, accept(reader, spelling));
}

uint64_t read_count(struct reader *reader);
bool starts_type(struct token token);
const struct type *read_type(struct reader *reader);
const struct type *integer_type(struct reader *reader, unsigned bits);
// Returns a type with the shape of `shape`, which is a scalar or a vector, and this element.
const struct type *type_like(struct reader *reader, const struct type *shape,
                             const struct type *element);

unsigned read_flags(struct reader *reader);
// Reads the attributes that stand before a type or a value.
struct promises read_promises(struct reader *reader);
// Reads the bounds of a node such as !{i32 0, i32 5}.
void read_range_node(struct reader *reader, struct token node, struct promises *promises);
struct operand read_value(struct reader *reader, const struct type *type);
// Reads a type, any attributes and a value.
struct operand read_operand(struct reader *reader);
// Returns the operand for a local name, and gives the name its slots on first use.
struct operand local_operand(struct reader *reader, struct token name, const struct type *type);

// Reads what follows the opcode of an instruction or a constant expression without effects. Returns
// false if the opcode is of another kind.
bool read_pure(struct reader *reader, struct token opcode, struct instruction *instruction);
