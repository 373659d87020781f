// The reference's form of a module of IR. It is read from the text, so that no LLVM has a part in
// what the module means. A function is read when it is first called. Whatever the reader does not
// know becomes an instruction that is not modelled, which matters only if it runs.
#pragma once

#include "execute/execution.h"
#include "support/map.h"
#include "syntax/tokens.h"

enum type_kind {
  TYPE_VOID,
  TYPE_INTEGER,
  TYPE_REAL,
  TYPE_POINTER,
  TYPE_VECTOR,
  TYPE_ARRAY,
  TYPE_STRUCT
};
enum { FLAT = 0, GLOBAL = 1, LOCAL = 3, CONSTANT = 4, PRIVATE = 5 }; // The address spaces.

struct member {
  const struct type *type;
  size_t offset, first_scalar;
};

struct type {
  enum type_kind kind;
  unsigned bits, fraction_bits, space;
  const struct type *element; // A scalar type is its own element.
  size_t count;               // The number of elements or members.
  struct member *members;
  size_t size, alignment, scalars;
};

// A value is an array of as many scalars as its type has.
struct scalar {
  uint128 bits;
  enum value_state state;
};

enum flag {
  NUW = 1 << 0,
  NSW = 1 << 1,
  EXACT = 1 << 2,
  DISJOINT = 1 << 3,
  NNEG = 1 << 4,
  SAMESIGN = 1 << 5,
  INBOUNDS = 1 << 6,
  NNAN = 1 << 7,
  NINF = 1 << 8,
  NSZ = 1 << 9,
  ARCP = 1 << 10,
  CONTRACT = 1 << 11,
  AFN = 1 << 12,
  REASSOC = 1 << 13,
  FLUSHES = 1 << 14, // The function may take denormals for zero.
  NOUNDEF = 1 << 15,
  READ_ONLY = 1 << 16,
  NOALIAS = 1 << 17,
  FAST = NNAN | NINF | NSZ | ARCP | CONTRACT | AFN | REASSOC,
};

// What attributes and metadata promise of a value.
struct promises {
  unsigned flags;
  size_t range_count;
  const struct scalar *ranges;   // The lower and the upper end of each range.
  const struct type *referenced; // The type of `byref`, or NULL.
};

struct operand {
  const struct type *type;
  const struct scalar *constant; // If this is NULL, the value is in the frame at `slot`.
  size_t slot;
  struct promises promises;
  struct token name;
};

enum opcode {
  OP_NOT_MODELLED,
  OP_NOTHING,
  OP_ELEMENTWISE,
  OP_REDUCE,
  OP_SELECT,
  OP_FREEZE,
  OP_BITCAST,
  OP_EXTRACT_ELEMENT,
  OP_INSERT_ELEMENT,
  OP_SHUFFLE,
  OP_EXTRACT_VALUE,
  OP_INSERT_VALUE,
  OP_GEP,
  OP_WITH_OVERFLOW,
  OP_PHI,
  OP_BRANCH,
  OP_SWITCH,
  OP_RETURN,
  OP_UNREACHABLE,
  OP_CALL,
  OP_ALLOCA,
  OP_LOAD,
  OP_STORE,
  OP_COPY,
  OP_SET,
  OP_LIFE_START,
  OP_LIFE_END,
  OP_ASSUME,
  OP_BARRIER,
  OP_WORK_ITEM,
  OP_WORKGROUP,
  OP_POINTER,
};

// A `!tbaa` tag gives the type of an access. Its path leads from the outermost structure through
// ever smaller members to a scalar type, and then through that type's parents to a root.
enum { MAX_TAG_STEPS = 32 };
struct access_tag {
  size_t length;
  struct tag_step {
    const char *type; // The line that defines the type.
    uint64_t offset;  // The offset of the access in that type.
  } path[MAX_TAG_STEPS];
};

struct instruction {
  enum opcode opcode;
  const struct operation *operation; // See operations.h.
  const char *line;
  struct operand result;
  ARRAY(struct operand) operands;
  ARRAY(size_t) blocks;       // A block is known by the index of its first instruction.
  const struct type *subject; // The type that is allocated or indexed.
  struct token callee;
  uint16_t tag; // The index of the `!tbaa` tag in the module plus one, or 0 without a tag.
  unsigned flags;
  // An alignment, an axis, a zone, a member's first scalar, or the relations of a predicate.
  uint64_t number;
};

struct function {
  struct token name;
  char *attributes; // The end of the `define` line, and the attribute groups that it names.
  bool is_kernel, is_read, is_norecurse;
  const char *line, *refusal; // The refusal is the line that keeps the function from running.
  struct operand result;
  ARRAY(struct operand) parameters;
  ARRAY(struct instruction) code;
  size_t slots;
};

struct variable {
  const struct type *type;
  const struct scalar *initializer; // A variable in LDS has none.
  bool is_local, is_constant;
};

enum { FIRST_VARIABLE_ZONE = 0x100, MAX_VARIABLES = 0x400, SEGMENT_ZONE_SHIFT = 20 };

struct module {
  const char *text;
  unsigned flags;                       // These hold for every instruction.
  struct map lines, types, function_of; // The keys are hashes of names.
  struct map variable_of, tag_of;
  ARRAY(struct access_tag) tags;
  ARRAY(struct function *) functions;
  ARRAY(struct variable) variables;
  ARRAY(void *) allocations;
  ARRAY(uint64_t) constants; // The integers that the code names, which make good arguments.
};

// Indexes the text, which must outlive the module. One thread at a time may use the module.
struct module *module_read(const char *text, unsigned flags);
// Returns the definition with this name, and reads it on first use. Returns NULL if there is none.
const struct function *module_function(struct module *module, struct token name);
// Returns the line that defines a name such as !3, #0 or @table, or NULL.
const char *module_line(const struct module *module, struct token name);
// Returns zeroed memory that is freed with the module.
void *module_allocate(struct module *module, size_t count, size_t size);
void module_free(struct module **module);

bool types_equal(const struct type *one, const struct type *other);
// Returns the name without its sigil and its quotes.
char *name_of_token(struct token name);

static inline uintptr_t key_of_token(struct token token) {
  return hash_bytes(token.begin, token_length(token)) | 1;
}

static inline uint128 mask_of(unsigned bits) {
  return bits ? ~(uint128)0 >> (128 - bits) : 0;
}

static inline int128 as_signed(uint128 value, unsigned bits) {
  return bits ? (int128)(value << (128 - bits)) >> (128 - bits) : 0;
}

static inline enum value_state worse_state(enum value_state one, enum value_state other) {
  return one > other ? one : other;
}
