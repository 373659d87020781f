// Repairs MIR after an edit, so that a pass only has to mark what it removes.
//
// llc's own check of its input misses a read of an undefined register if liveness is not tracked,
// or if the read is of a subregister or of part of a tuple. The repair therefore never leaves such
// a read: a register that a removed instruction has defined gets an IMPLICIT_DEF, or becomes a
// livein.
#pragma once

#include "format/mir/passes.h"

// Notes which values are read before an edit, so that the repair can remove the IMPLICIT_DEFs and
// liveins that the edit leaves unread.
void mir_prepare(struct mir_module *module);

// Repairs the edited module. Returns false if the module clearly cannot be made valid.
bool mir_repair(struct mir_edit *edit);

// mir_repair() runs these steps in this order. They are in fillers.c, flow_repair.c and keys.c.
void mir_add_fillers(struct mir_function *function);
void mir_repair_flow(struct mir_function *function);
void mir_prune_fillers(struct mir_function *function);
void mir_repair_keys(struct mir_function *function);
