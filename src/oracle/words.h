// The meaning of --match: whole words in order, with nothing between a number and the word before
// it.
#pragma once

#include "support/list.h"

void words_split(struct list *words, const char *text);
bool words_found(const struct list *words, const char *line);
