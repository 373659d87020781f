// Reads the opcode, result types and memory access of a SelectionDAG node or machine instruction
// that LLVM has printed. The other operands are ignored.
#pragma once

#include <stdbool.h>

// No string is NULL. A string that the text does not give is empty.
struct instruction {
  char *opcode;    // The opcode, such as "G_PHI", is empty if the text is no instruction.
  char *intrinsic; // The name of the intrinsic, such as "llvm.amdgcn.sdot4".
  char *types;     // The types of the results, without chain and glue.
  char *registers; // The banks and types of all registers of a machine instruction, or "".
  bool is_machine; // The text is a machine instruction, and not a SelectionDAG node.
  bool memory;     // The instruction has a memory operand, which the members below describe.
  bool atomic;
  unsigned long address_space;
  char *width;           // The type in memory, such as "s8".
  const char *extension; // The extension is "sext", "zext", "anyext", "trunc" or "".
};

struct instruction instruction_read(const char *text);
// Spells GlobalISel's types by their size alone, as releases before 23 do: f32 and i32 become s32.
void instruction_forget_type_kinds(struct instruction *instruction);
// Returns the opcode, followed by the intrinsic if there is one. Every G_INTRINSIC opcode is
// spelled "intrinsic".
char *instruction_name(const struct instruction *instruction);
// Describes the instruction for a signature: "G_SEXTLOAD s32, addrspace 0, s8 in memory, atomic".
char *instruction_describe(const struct instruction *instruction);
void instruction_free(struct instruction *instruction);
