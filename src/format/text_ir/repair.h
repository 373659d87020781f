// Repairs plain IR after an edit, so that a pass only has to take things out.
#pragma once

#include "support/text.h"

// Removes unreachable blocks, and the incoming values of phis whose edges are gone. A value or
// variable that is used but not defined becomes an argument. Declarations, attribute groups,
// metadata, comdats and types are removed once nothing uses them. `outside` is other text that may
// use the module's symbols and metadata, such as MIR. Returns false if the module clearly cannot be
// made valid.
bool repair_module(struct text *module, unsigned guards, const char *outside);

// Removes the label of each function that has only one block, as no branch can lead there.
// repair_module() does this too.
void drop_sole_labels(struct text *module);

// Declares each intrinsic that is called without a declaration, as older releases require. The
// types are guessed from the first call.
void declare_intrinsics(struct text *module);
