// The blocks of a function in plain IR.
#pragma once

#include "domain/plain_ir/outline.h"
#include "domain/plain_ir/splice.h"

// Moves each block below the one that it always follows, where nothing else leads to it.
void control_flow_order(const struct line *function, struct splices *splices);
// Drops the blocks that cannot be reached and the phis' edges that are gone, and joins a block to
// the one above it where nothing else leads there.
void control_flow_repair(const struct line *function, struct splices *splices);
bool control_flow_has_blocks(const struct line *function);
// The token is the `label` before each block that the line names.
#define FOR_SUCCESSORS(name, of)                                                       \
  for (struct token(name) = line_find((of)->begin, " label "); !token_ends_line(name); \
       (name) = line_find((name).end, " label "))
