// Finds instructions in machine code as -print-after-all dumps it.
#pragma once

#include <stdbool.h>

// Whether the code has an instruction with the opcode and the first virtual register of the printed
// one. Those two stay the same while later passes give the registers banks and classes.
bool machine_dump_has(const char *code, const char *instruction);
// Returns the instruction, followed by an indented line for the definition of each of its operands
// that the code has.
char *machine_dump_with_operands(const char *code, const char *instruction);
