// Holds a MIR file in memory, parsed only as far as the edits need. Any text can be read; it is
// left to llc to refuse text that is not MIR. An edit marks what is to be removed, and the repair
// (see repair.h) takes it out.
#pragma once

#include "support/list.h"
#include "support/map.h"
#include "support/memory.h"
#include "support/text.h"

// These are the flags of a register operand, in the order in which LLVM prints them.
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
  MIR_RESULT = 1 << 10, // The operand stands before the `=`. No word spells this flag.
};
enum { MIR_SPELLED_FLAGS = 10 };
extern const char *const mir_flag_words[MIR_SPELLED_FLAGS];

struct mir_register {
  const char *name; // The name includes its sigil, as in %5 or $vgpr0.
  // Only a virtual register has a class and a type, and either may be NULL. The class may be a
  // register bank.
  const char *register_class, *type;
  struct mir_register *replacement; // The repair puts this register in every operand instead.
  size_t index;
};

// An operand is a register, a block, or any other text.
struct mir_operand {
  struct mir_register *reg;
  struct mir_block *block;
  const char *text; // In a register operand, this is the subregister index, or NULL.
  const char *tie;  // This is a tie such as "(tied-def 3)", or NULL.
  unsigned flags;
  // These say whether a definition's value is used, after and before the edit.
  bool is_read, was_read;
  bool is_gone;
};

struct mir_instruction {
  const char *flags, *opcode;
  ARRAY(struct mir_operand) operands;
  const char *memory; // These are the memory operands, which follow `::`, or NULL.
  bool is_bundled;    // The instruction is bundled with the instruction before it.
  enum mir_fate {
    MIR_STAYS,
    MIR_REMOVED, // The instruction is removed. A result that is still read gets an IMPLICIT_DEF.
    // The instruction is removed as for MIR_REMOVED. In addition, an S_NOP reads each value that
    // only this instruction has read.
    MIR_CUT,
    MIR_NEW, // The instruction is a filler: an IMPLICIT_DEF or S_NOP that the repair has added.
  } fate;
};

struct mir_livein {
  struct mir_register *reg;
  const char *lanes; // This is a lane mask such as ":0xF", or "".
  bool is_read, was_read, is_gone;
};

struct mir_edge {
  struct mir_block *block;
  const char *probability; // This is a branch probability such as "(0x40000000)", or "".
};

struct mir_block {
  unsigned long number;
  const char *ir_name, *attributes; // These look like ".entry" and " (align 4)". Either may be "".
  ARRAY(struct mir_edge) successors;
  // After an edit of the control flow, this list may still hold former predecessors.
  ARRAY(struct mir_block *) predecessors;
  ARRAY(struct mir_livein) liveins;
  ARRAY(struct mir_instruction) code;
  // Control falls through to `falls_to`, and an edit has moved this block's code to `merged_into`.
  // Either may be NULL.
  struct mir_block *falls_to, *merged_into;
  size_t index;
  bool spells_successors; // The block has an explicit `successors:` line.
  bool is_gone;
};

// A key is one line of the YAML around a function's body. The deeper lines below it are its
// members, and the items between its braces are its fields.
struct mir_key {
  size_t indent, depth;
  const char *head; // This is the whole line, or the part before the `{` if the key has fields.
  bool has_fields, has_members, is_gone;
  ARRAY(const char *) fields; // A field that has been removed is NULL.
};

struct mir_function {
  const char *name; // The name is held without YAML's quotes and escapes.
  // If the file spells the name with escapes, this is that spelling with its quotes. It is NULL
  // otherwise, and once the function has been renamed.
  const char *escaped_name;
  ARRAY(struct mir_key) keys;
  ARRAY(struct mir_block *) blocks, removed_blocks;
  ARRAY(struct mir_register *) registers;
  struct map register_by_name;
  bool is_gone, has_new_code, has_new_flow;
};

struct mir_module {
  // This is the IR section without its indentation. Its data is NULL if the file has no IR section.
  struct text ir;
  ARRAY(struct mir_function) functions;
  struct list strings; // This list owns the strings that the functions point into.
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

// Parses a MIR file; see reader.c.
struct mir_module mir_read(const char *text);
// Prints a MIR file in the style of LLVM's own tests; see printer.c.
struct text mir_print(const struct mir_module *module);
void mir_print_functions(const struct mir_module *module, struct text *text);
// Returns the instruction's line, with its indentation and without a newline.
char *mir_print_instruction(const struct mir_instruction *instruction);

void mir_free(struct mir_module *module);

// Takes ownership of the string, keeps it for as long as the module lives, and returns it.
char *mir_adopt_string(struct mir_module *module, char *string);
// Takes out the operands and liveins that are marked as gone.
void mir_compact(struct mir_function *function);
// Returns the function's register of this name, and adds the register if it is new. The name is
// borrowed.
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
// Whether control could run past the block's last instruction.
bool mir_may_fall_through(const struct mir_block *block);
// Adds to `guess` the successors that llc assumes for a block without a `successors:` line. `next`
// is the following block, or NULL.
void mir_guess_successors(const struct mir_block *block, struct mir_block *next,
                          struct mir_block *guess);
// Returns the top-level key that starts with `start`, or NULL.
struct mir_key *mir_find_key(const struct mir_function *function, const char *start);
// Returns the value of the key's field of this name, or NULL.
const char *mir_key_field(const struct mir_key *key, const char *name);
// Whether any of the function's keys or their fields contains this text.
bool mir_keys_mention(const struct mir_function *function, const char *part);
