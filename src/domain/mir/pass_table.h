// Which pass does what to MIR and to its IR section.
#pragma once

#include "domain/mir/passes.h"

bool mir_has_pass(size_t pass);
// A pass's own sites come first, and then those of the IR section. `labels` may be NULL.
// The caller frees the weights.
uint32_t *mir_pass_list(struct mir_edit *edit, size_t pass, size_t *count, struct list *labels);
// It also repairs. False if it is plain that the module cannot be valid.
bool mir_pass_apply(struct mir_edit *edit, const struct trial *trial);
