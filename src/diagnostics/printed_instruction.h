// What a printed SelectionDAG node or machine instruction does, apart from its operands.
#pragma once

#include <stdbool.h>

// No string is NULL.
struct instruction {
  char *opcode;    // "AtomicLoadAdd", "G_PHI"; empty if the text is no instruction
  char *intrinsic; // "llvm.amdgcn.sdot4"
  char *types;     // of the results, without chain and glue
  bool is_machine; // and no node
  bool memory;     // whether it has a memory operand, which the rest describes
  bool atomic;
  unsigned long address_space;
  char *width;           // "s8"
  const char *extension; // "sext", "zext", "anyext" or "trunc"
};

struct instruction instruction_read(const char *text);
// Spells GlobalISel's types by their size alone, as releases before 23 do: f32 and i32 become s32.
void instruction_forget_type_kinds(struct instruction *instruction);
// The opcode, the intrinsic, or both if each tells something.
char *instruction_name(const struct instruction *instruction);
// For a signature: "G_SEXTLOAD s32, addrspace 0, s8 in memory, atomic".
char *instruction_describe(const struct instruction *instruction);
void instruction_free(struct instruction *instruction);
