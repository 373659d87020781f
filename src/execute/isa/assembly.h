// The executor's form of llc's assembly. It is read from the text, so that one executor serves
// every release and needs no linker. An instruction is decoded when it first runs.
#pragma once

#include "execute/execution.h"
#include "support/map.h"

// The scalar registers, numbered as the hardware numbers them.
enum { VCC = 106, TTMP = 108, M0 = 124, NULL_REGISTER, EXEC, FLAT_SCRATCH = 128, SGPRS = 132 };
enum { FIRST_AGPR = 256, VGPRS = 512, MAX_LANES = 64, MAX_OPERANDS = 6 };
// The zones of addresses that only machine code has. An aperture has only its top 16 bits set.
enum {
  CODE_ZONE = 0x10,
  DATA_ZONE,
  KERNARG_ZONE,
  QUEUE_ZONE,
  LDS_ZONE = 0x1000,
  SCRATCH_ZONE = 0x2000
};

enum operand_kind {
  OPERAND_OFF,
  OPERAND_VGPR,
  OPERAND_SGPR,
  OPERAND_SCC,
  OPERAND_INTEGER, // An inline constant, a label or a symbol.
  OPERAND_LITERAL, // For a double, a literal of 32 bits is the upper half.
  OPERAND_REAL,
};

struct machine_operand {
  enum operand_kind kind;
  unsigned index;
  unsigned shift, width; // The part of the register that is used. A width of 0 stands for all.
  uint64_t value;
  double real;
  bool negates, is_absolute, extends_sign;
};

// What becomes of the bits of a register that the result does not fill.
enum unused_bits { UNUSED_PAD, UNUSED_SEXT, UNUSED_PRESERVE };

// A mnemonic may be a form of a row's mnemonic, such as v_pk_add_f16 of v_add_f16.
enum form { FORM_PLAIN, FORM_SCALAR, FORM_PACKED, FORM_CMPX, FORM_SAVEEXEC };

struct machine_instruction {
  const struct row *row;
  const char *variant; // The word that stands for the * in the row's name.
  enum form form;
  char signature[8]; // The row's signature, with the letter of the variant for each *.
  struct machine_operand operands[MAX_OPERANDS];
  size_t count;
  int64_t offsets[2];
  unsigned op_sel, op_sel_hi, neg_lo, neg_hi, truth_table;
  double output_factor;
  bool clamps, is_sdwa;
  enum unused_bits unused;
  struct machine_instruction *partner; // The second half of a dual instruction, or NULL.
};

struct code_line {
  const char *text;
  uint64_t address;
  struct machine_instruction *decoded;
};

struct assembly {
  const char *text;
  bool is_target_stripped; // The module was compiled without its "target-cpu" attributes.
  char gpu[24];            // This is the GPU of the kernel that runs; see assembly_choose_gpu().
  int generation;          // This is 9 for gfx90a, and 0 for a GPU that is not modelled.
  ARRAY(struct code_line) code;
  struct text data;
  struct map symbols;      // This maps the hash of a name to its address.
  struct map unknown_data; // This holds the address of each byte that only a linker can fill in.
};

// The text must outlive the assembly. One thread at a time may use the assembly.
struct assembly *assembly_read(const char *text, bool is_target_stripped);
void assembly_free(struct assembly **assembly);
// Sets the GPU for a kernel that has these attributes in the IR. The assembly's header names the
// GPU of -mcpu, but llc compiles a kernel for the GPU of its "target-cpu" if it has one.
void assembly_choose_gpu(struct assembly *assembly, const char *kernel_attributes);
// Returns the address of a label or a variable, or 0.
uint64_t assembly_symbol(const struct assembly *assembly, const char *name, size_t length);
// Returns the index of the line of code at this address, or the count of lines.
size_t assembly_line_at(const struct assembly *assembly, uint64_t address);
// Returns a line's instruction without its comment.
char *assembly_spell(const struct code_line *line);
// Returns the line's instruction, or NULL if its mnemonic or an operand is not modelled.
const struct machine_instruction *instruction_decode(struct assembly *assembly,
                                                     struct code_line *line);
