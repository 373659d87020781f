// What follows any edit of plain IR, so that a pass only has to take things out.
#pragma once

#include "support/text.h"

// Unreachable blocks go, and phis lose the edges that are gone. A value or variable that is used
// but not defined becomes an argument. Declarations, attribute groups, metadata and types go with
// their last use, in the module or `outside`. False if it is plain that the module cannot be valid.
bool repair_module(struct text *module, unsigned guards, const char *outside);

// No branch can lead to a function's only block. The repair does this too.
void drop_sole_labels(struct text *module);

// Older releases want a declaration for each intrinsic that is called. Its types are a guess.
void declare_intrinsics(struct text *module);
