// Answers questions about MIR from its lines of text, without parsing the file. The code knows only
// a few opcodes, such as phis, branches and returns.
#pragma once

#include "support/list.h"

// Whether the text starts as a MIR file does, past its comments.
bool text_is_mir(const char *text);

// Returns the first of the characters in `stops` that is outside brackets, strings and comments.
// The search also ends at a bracket that closes one from before `at`, and at the line's end.
const char *mir_text_find(const char *at, const char *stops);

bool mir_opcode_is_phi(const char *opcode);
bool mir_opcode_is_implicit_def(const char *opcode);
bool mir_opcode_is_return(const char *opcode);
// Whether the opcode is a return or an unconditional branch, which control never falls through.
bool mir_opcode_is_barrier(const char *opcode);
// Whether the opcode is one that a reduction puts in the place of the code that it removes.
bool mir_opcode_is_filler(const char *opcode);

// Returns a line's opcode, with its intrinsic if it has one, as operation_of() in
// syntax/operations.h does for IR. Returns NULL for fillers, branches, returns, debug instructions
// and lines that hold no instruction.
char *mir_operation_of(const char *line);
// Adds the distinct operations of the named function, or of all functions if none has that name.
void mir_operations_in(const char *text, const char *function, struct list *operations);
