// A MIR file, taken apart as far as edits need it. Any text can be read; llc refuses what is no
// MIR. An edit marks what goes, and repair.h takes it out.
#pragma once

#include "support/list.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"

// Of a register operand, in the order in which LLVM prints them.
enum mir_flag {
  MIR_IMPLICIT = 1 << 0,
  MIR_IMPLICIT_DEF = 1 << 1,
  MIR_DEF = 1 << 2,
  MIR_INTERNAL = 1 << 3,
  MIR_DEAD = 1 << 4,
  MIR_KILLED = 1 << 5,
  MIR_UNDEF = 1 << 6,
  MIR_EARLY_CLOBBER = 1 << 7,
  MIR_RENAMABLE = 1 << 8,
  MIR_DEBUG_USE = 1 << 9,
  MIR_RESULT = 1 << 10, // it stands before the `=`
};
enum { MIR_SPELLED_FLAGS = 10 };
extern const char *const mir_flag_words[MIR_SPELLED_FLAGS];

struct mir_register {
  const char *name;                  // %5 or $vgpr0
  const char *register_class, *type; // of a virtual one, or NULL; the class may be a bank
  struct mir_register *replacement;  // that takes its place in every operand
  size_t index;
};

// A register, a block, or any other text.
struct mir_operand {
  struct mir_register *reg;
  struct mir_block *block;
  const char *text; // with a register: its subregister, or NULL
  const char *tie;  // (tied-def 3), or NULL
  unsigned flags;
  bool is_read, was_read; // of a definition: whether its value is used, now and before the edit
  bool is_gone;
};

struct mir_instruction {
  const char *flags, *opcode;
  ARRAY(struct mir_operand) operands;
  const char *memory; // what follows `::`, or NULL
  bool is_bundled;    // with the one before it
  enum mir_fate {
    MIR_STAYS,
    MIR_REMOVED, // a result that is still read gets an IMPLICIT_DEF
    MIR_CUT,     // also, a value that only it has read gets an S_NOP that reads it
    MIR_NEW,     // such a filler
  } fate;
};

struct mir_livein {
  struct mir_register *reg;
  const char *lanes; // ":0xF", or ""
  bool is_read, was_read, is_gone;
};

struct mir_edge {
  struct mir_block *block;
  const char *probability; // "(0x40000000)", or ""
};

struct mir_block {
  unsigned long number;
  const char *ir_name, *attributes; // ".entry" and " (align 4)", or ""
  ARRAY(struct mir_edge) successors;
  ARRAY(struct mir_block *) predecessors; // edits of the control flow may leave some too many
  ARRAY(struct mir_livein) liveins;
  ARRAY(struct mir_instruction) code;
  struct mir_block *falls_to, *merged_into; // or NULL
  size_t index;
  bool spells_successors, is_gone;
};

// A line of YAML. Those below it that are deeper belong to it.
struct mir_key {
  size_t indent, depth;
  const char *head; // all of it, or what stands before the `{`
  bool has_fields, has_members, is_gone;
  ARRAY(const char *) fields; // NULL for one that is gone
};

struct mir_function {
  const char *name; // without YAML's quotes
  ARRAY(struct mir_key) keys;
  ARRAY(struct mir_block *) blocks, removed_blocks;
  ARRAY(struct mir_register *) registers;
  struct map register_by_name;
  bool is_gone, has_new_code, has_new_flow;
};

struct mir_module {
  struct text ir; // without its indentation; no data if there is no IR section
  ARRAY(struct mir_function) functions;
  struct list strings; // that all the others point into
  bool has_new_ir;
};

#define FOR_MIR_FUNCTIONS(name, module) FOR_ITEMS(name, (module)->functions)
#define FOR_MIR_BLOCKS(name, function)                                                 \
  for (struct mir_block * (name), **name##_at = (function)->blocks.items;              \
       name##_at && name##_at < (function)->blocks.items + (function)->blocks.count && \
       ((name) = *name##_at, true);                                                    \
       name##_at++)
#define FOR_MIR_CODE(name, function)     \
  FOR_MIR_BLOCKS(name##_block, function) \
    FOR_ITEMS(name, name##_block->code)

// reader.c
struct mir_module mir_read(const char *text);
// printer.c: in the manner of LLVM's own tests.
struct text mir_print(const struct mir_module *module);
void mir_print_functions(const struct mir_module *module, struct text *text);
// It starts with its indentation, and has no newline.
char *mir_print_instruction(const struct mir_instruction *instruction);

void mir_free(struct mir_module *module);

// Takes the string, and keeps it for as long as the module.
char *mir_keep(struct mir_module *module, char *string);
// Takes out the operands and liveins that are marked as gone.
void mir_compact(struct mir_function *function);
// The name is borrowed.
struct mir_register *mir_register_named(struct mir_function *function, const char *name);

static inline bool mir_is_virtual(const struct mir_register *reg) {
  return reg && *reg->name == '%';
}

static inline bool mir_defines(const struct mir_operand *operand) {
  return operand->reg && operand->flags & (MIR_RESULT | MIR_DEF | MIR_IMPLICIT_DEF);
}

// A definition of a subregister reads the rest of the register.
static inline bool mir_reads(const struct mir_operand *operand) {
  return operand->reg && !(operand->flags & (MIR_UNDEF | MIR_DEBUG_USE)) &&
         (!mir_defines(operand) || operand->text);
}

bool mir_is_branch(const struct mir_instruction *instruction);
bool mir_is_terminator(const struct mir_instruction *instruction);
bool mir_has_successor(const struct mir_block *block, const struct mir_block *successor);
// Whether control could run past its last instruction.
bool mir_may_fall_through(const struct mir_block *block);
// Adds those that llc assumes without a `successors:` line. `next` may be NULL.
void mir_guess_successors(const struct mir_block *block, struct mir_block *next,
                          struct mir_block *guess);
// The key at the top level that starts so, or NULL.
struct mir_key *mir_find_key(const struct mir_function *function, const char *start);
// What follows "NAME: " in one of its fields, or NULL.
const char *mir_key_field(const struct mir_key *key, const char *name);
// Whether a key or one of its fields holds this text.
bool mir_keys_mention(const struct mir_function *function, const char *part);
