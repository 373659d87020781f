// Lists and applies the sites of a pass, both in the machine functions and in the IR section.
#pragma once

#include "format/mir/passes.h"

bool mir_has_pass(size_t pass);
// Counts a pass's sites and returns their weights, which the caller frees. The sites in the machine
// functions come first, and then the sites in the IR section. `labels` may be NULL.
uint32_t *mir_pass_list(struct mir_edit *edit, size_t pass, size_t *count, struct list *labels);
// Makes the trial's edits and repairs the module. Returns false if the module clearly cannot be
// made valid.
bool mir_pass_apply(struct mir_edit *edit, const struct trial *trial);
