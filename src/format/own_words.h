// Finds the user's own words that --anonymize could not take out of a result.
#pragma once

#include "format/editor.h"

// Adds every name and string of the printed module that is neither a regular name, such as `func1`,
// nor LLVM's own. Also adds every flag whose value could be a name.
void own_words_list(const struct editor *editor, const struct testcase *result, struct list *words);
