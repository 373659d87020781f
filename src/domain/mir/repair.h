// What follows any edit of MIR, so that a pass only has to mark things.
//
// llc's own check of its input misses a read of a register that nothing defines, where liveness is
// not tracked, and where it is of a subregister or of part of a tuple. So the repair never leaves
// one: what a removed instruction has defined gets an IMPLICIT_DEF, or becomes a livein.
#pragma once

#include "domain/mir/passes.h"

// Notes which values are read, so that the repair can take those out that an edit leaves unread.
void mir_prepare(struct mir_module *module);

// False if it is plain that the module cannot be valid.
bool mir_repair(struct mir_edit *edit);

// Its parts, in their order: fillers.c, flow_repair.c, fillers.c again, and keys.c.
void mir_add_fillers(struct mir_function *function);
void mir_repair_flow(struct mir_function *function);
void mir_prune_fillers(struct mir_function *function);
void mir_repair_keys(struct mir_function *function);
