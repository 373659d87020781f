// What can be told of MIR from its lines. It knows only the few opcodes that every release has.
#pragma once

#include "support/list.h"

// Whether the text starts as a MIR file does, past its comments.
bool mir_text_is(const char *text);

// The first of `stops` that is outside brackets, strings and comments; or a bracket that closes
// one from before `at`; or the line's end.
const char *mir_text_find(const char *at, const char *stops);

bool mir_opcode_is_phi(const char *opcode);
bool mir_opcode_is_implicit_def(const char *opcode);
bool mir_opcode_is_return(const char *opcode);
// A return or an unconditional branch: control never falls through it.
bool mir_opcode_is_barrier(const char *opcode);
// What a reduction puts in the place of the code that it removes.
bool mir_opcode_is_filler(const char *opcode);

// As operation_of() in operations.h: the opcode, with its intrinsic if it has one.
char *mir_operation_of(const char *line);
// Adds those of the function if there is one of that name, and otherwise all.
void mir_operations_in(const char *text, const char *function, struct list *operations);
