// Gives each token of printed IR a weight. Of two modules with equally many instructions, the
// lighter module counts as smaller; see docs/passes.md.
#pragma once

#include "syntax/tokens.h"

unsigned token_weight(struct token token, struct token previous);
// Returns the lightest opcode or predicate that can replace the token, such as "add" for "mul".
// Returns NULL if the token has no lighter replacement.
const char *plainest_operation(struct token token, struct token previous);
