// Finds out which values of a MIR function are read. In doubt, a value counts as read.
#pragma once

#include "format/mir/module.h"

// Sets `is_read` of every definition and livein. A register counts as read if any part of it is.
void mir_mark_reads(const struct mir_function *function);

// Whether two physical registers share a part, as far as their names tell.
bool mir_registers_overlap(const struct mir_register *one, const struct mir_register *other);

// Whether a register may be read without a definition, as $exec may.
bool mir_register_is_reserved(const struct mir_register *reg);
