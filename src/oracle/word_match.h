// Implements --match. A line matches if it has the given whole words in order. Other words may
// stand between them, except between a number and the word before it.
#pragma once

#include "support/list.h"

void word_match_split(struct list *words, const char *text);
bool word_match_found(const struct list *words, const char *line);
