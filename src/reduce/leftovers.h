// What --anonymize could not take out of a result.
#pragma once

#include "reduce/judge.h"

// Every name and string of the printed module that is neither regular nor LLVM's own, and every
// flag whose value could be a name.
void leftovers_find(const struct judge *judge, const struct text *module, struct list *words);
