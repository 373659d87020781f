// From a module, a pass and a set of its sites to the next module.
#pragma once

#include "engine/loaded_module.h"

// Replaces the loaded module and its facts with the candidate's. False if that is not valid IR.
bool candidate_make(struct loaded_module *loaded, unsigned pass, const struct site_range *ranges,
                    size_t range_count, struct problem *problem);
