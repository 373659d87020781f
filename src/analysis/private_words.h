// Does the last check of --anonymize. The check knows no format: it reads any text word by word,
// and finds the words that come from the user and that neither LLVM nor this program has.
#pragma once

#include "reduce/baseline.h"

// Adds each such word of the text to `found`, unless it is part of an entry there already. The
// user's words are those of the input, of its path and its flags, and of the user's folders.
// `cleared` is a text that has been audited before, and may be empty.
void private_words_find(const struct baseline *baseline, const struct text *text,
                        const struct text *cleared, struct list *found);
