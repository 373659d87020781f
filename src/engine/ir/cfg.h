// The control-flow graph of a function: its reachable blocks, their predecessors and dominators.
#pragma once

#include "support/map.h"
#include "support/memory.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

struct cfg_node {
  LLVMBasicBlockRef block;
  ARRAY(LLVMBasicBlockRef) predecessors; // one for each edge from a reachable block
  size_t dominator;                      // the entry is its own
  size_t first, descendants;             // its interval in a walk of the dominator tree
};

struct cfg {
  struct cfg_node *nodes; // in reverse postorder
  size_t count;
  struct map numbers;
};

struct cfg cfg_analyse(LLVMValueRef function);
// NULL for an unreachable block.
const struct cfg_node *cfg_node(const struct cfg *cfg, LLVMBasicBlockRef block);
bool cfg_dominates(const struct cfg *cfg, LLVMBasicBlockRef one, LLVMBasicBlockRef other);
// Whether the block's only predecessor leads nowhere else, so that the two can be joined.
bool cfg_is_chained(const struct cfg *cfg, LLVMBasicBlockRef block);
void cfg_free(struct cfg *cfg);

unsigned successor_count(LLVMBasicBlockRef block);
LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index);
// Whether all its blocks end in br, switch, ret or unreachable, so that edges can be redirected.
bool has_plain_flow(LLVMValueRef function);
