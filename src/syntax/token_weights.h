// How much each token of printed IR counts against a result; see docs/passes.md.
#pragma once

#include "syntax/tokens.h"

unsigned token_weight(struct token token, struct token previous);
// The opcode or predicate of the same kind that weighs least; NULL if this is none, or is that one.
const char *plainest_operation(struct token token, struct token previous);
