// Orders and repairs the basic blocks of a function in plain IR after an edit.
#pragma once

#include "format/text_ir/outline.h"
#include "syntax/splice.h"

// Adds the blocks that a `blockaddress` in this IR or MIR names. Such a block must stay as it is.
void control_flow_find_addressed(const char *text, struct map *addressed);
// Moves each block directly below its predecessor, if it has only one and that predecessor branches
// to it unconditionally.
void control_flow_order(const struct line *function, const struct map *addressed,
                        struct splices *splices);
// Drops unreachable blocks, and the incoming values of phis whose edges are gone. Merges a block
// into the block above it if that is its only predecessor and branches to it unconditionally.
void control_flow_repair(const struct line *function, const struct map *addressed,
                         struct splices *splices);
// Whether the function has more than one block.
bool control_flow_has_several_blocks(const struct line *function);
// Loops over the successors of a terminator. `name` is the `label` keyword before each successor.
#define FOR_SUCCESSORS(name, of)                                                       \
  for (struct token(name) = line_find((of)->begin, " label "); !token_ends_line(name); \
       (name) = line_find((name).end, " label "))
