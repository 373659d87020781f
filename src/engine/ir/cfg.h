// The control-flow graph of a function: its reachable blocks, their predecessors and dominators.
#pragma once

#include "support/map.h"
#include "support/memory.h"

#include <llvm-c/Core.h>
#include <stdbool.h>

struct cfg_node {
  LLVMBasicBlockRef block;
  // A reachable predecessor is listed once for each of its edges to this block.
  ARRAY(LLVMBasicBlockRef) predecessors;
  size_t dominator; // The index of the immediate dominator. The entry block has its own index.
  // The block's number in a preorder walk of the dominator tree, and how many other blocks it
  // dominates. Those blocks have the numbers that follow `first`.
  size_t first, descendants;
};

struct cfg {
  struct cfg_node *nodes; // The reachable blocks, in reverse postorder.
  size_t count;
  struct map numbers; // Maps a block to its index in `nodes` plus one.
};

struct cfg cfg_analyse(LLVMValueRef function);
// Returns the block's node, or NULL if the block is unreachable.
const struct cfg_node *cfg_node(const struct cfg *cfg, LLVMBasicBlockRef block);
// Whether `one` dominates `other`. The answer is false if either block is unreachable.
bool cfg_dominates(const struct cfg *cfg, LLVMBasicBlockRef one, LLVMBasicBlockRef other);
// Whether the block can be merged into its predecessor: it has only one predecessor, which branches
// nowhere else, and its address is not taken.
bool cfg_can_merge_into_predecessor(const struct cfg *cfg, LLVMBasicBlockRef block);
void cfg_free(struct cfg *cfg);

unsigned successor_count(LLVMBasicBlockRef block);
LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index);
// Whether every block of the function that has successors ends in br or switch, so that its edges
// can be redirected.
bool has_only_simple_terminators(LLVMValueRef function);
