// The control-flow graph of a function: its reachable blocks, their predecessors and dominators.
#pragma once

#include "support/map.h"
#include "support/memory.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

struct flow_node {
  LLVMBasicBlockRef block;
  ARRAY(LLVMBasicBlockRef) predecessors; // one for each edge from a reachable block
  size_t dominator;                      // the entry is its own
  size_t first, descendants;             // its interval in a walk of the dominator tree
};

struct flow {
  struct flow_node *nodes; // in reverse postorder
  size_t count;
  struct map numbers;
};

struct flow flow_analyse(LLVMValueRef function);
// NULL for an unreachable block.
const struct flow_node *flow_node(const struct flow *flow, LLVMBasicBlockRef block);
bool flow_dominates(const struct flow *flow, LLVMBasicBlockRef one, LLVMBasicBlockRef other);
// Whether the block's only predecessor leads nowhere else, so that the two can be joined.
bool flow_is_chained(const struct flow *flow, LLVMBasicBlockRef block);
void flow_free(struct flow *flow);

unsigned successor_count(LLVMBasicBlockRef block);
LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index);
// Whether all its blocks end in br, switch, ret or unreachable, so that edges can be redirected.
bool has_plain_flow(LLVMValueRef function);
