// Makes a candidate: applies a pass to some of its sites in the loaded module, then verifies the
// result, prints it, parses the printed text and measures it.
#pragma once

#include "engine/loaded_module.h"

// Replaces the loaded module and its facts with the candidate's. `pass` is a pass or a derivation,
// and `ranges` selects among its sites. Returns false if no site is selected or the candidate is
// not valid IR.
bool candidate_make(struct loaded_module *loaded, unsigned pass, const struct site_range *ranges,
                    size_t range_count, struct problem *problem);
