#include "engine/ir/cfg.h"

#include "engine/compat.h"
#include "engine/ir/values.h"

#include <stdint.h>

unsigned successor_count(LLVMBasicBlockRef block) {
  return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

bool has_only_simple_terminators(LLVMValueRef function) {
  FOR_BLOCKS(block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (successor_count(block) && !compat_is_branch(end) && !LLVMIsASwitchInst(end))
      return false;
  }
  return true;
}

// Fills `cfg->nodes` with the reachable blocks in reverse postorder. A block's successors are
// visited from last to first, so that a branch's first arm comes first in the result.
static void order_blocks(struct cfg *cfg, LLVMValueRef function) {
  struct visit {
    LLVMBasicBlockRef block;
    unsigned successors_left;
  };
  size_t total = LLVMCountBasicBlocks(function), depth = 0;
  FREED struct visit *stack = xcalloc(total, sizeof *stack);
  FREED LLVMBasicBlockRef *postorder = xcalloc(total, sizeof *postorder);
  LLVMBasicBlockRef next = LLVMGetFirstBasicBlock(function);
  do {
    if (next && !map_get(&cfg->numbers, next)) {
      // The 1 only marks the block as seen. Its real number is set below.
      map_put(&cfg->numbers, next, 1);
      stack[depth++] = (struct visit){next, successor_count(next)};
    }
    struct visit *top = &stack[depth - 1];
    next = top->successors_left ? successor(top->block, --top->successors_left) : NULL;
    if (!next)
      postorder[cfg->count++] = stack[--depth].block;
  } while (depth);
  cfg->nodes = xcalloc(cfg->count, sizeof *cfg->nodes);
  for (size_t i = 0; i < cfg->count; i++) {
    cfg->nodes[i].block = postorder[cfg->count - 1 - i];
    map_put(&cfg->numbers, cfg->nodes[i].block, i + 1);
  }
}

static size_t node_index(const struct cfg *cfg, LLVMBasicBlockRef block) {
  return map_get(&cfg->numbers, block) - 1;
}

// Returns the nearest block that dominates both blocks. A dominator comes earlier in reverse
// postorder, so the later of the two is always the one to move up.
static size_t common_dominator(const struct cfg *cfg, size_t one, size_t other) {
  while (one != other) {
    if (one > other)
      one = cfg->nodes[one].dominator;
    else
      other = cfg->nodes[other].dominator;
  }
  return one;
}

// Finds each block's immediate dominator by the iterative method of Cooper, Harvey and Kennedy.
static void find_dominators(struct cfg *cfg) {
  // SIZE_MAX marks a block whose dominator is not known yet.
  for (size_t i = 1; i < cfg->count; i++)
    cfg->nodes[i].dominator = SIZE_MAX;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < cfg->count; i++) {
      struct cfg_node *node = &cfg->nodes[i];
      size_t best = SIZE_MAX;
      for (size_t p = 0; p < node->predecessors.count; p++) {
        size_t from = node_index(cfg, node->predecessors.items[p]);
        if (cfg->nodes[from].dominator != SIZE_MAX)
          best = best == SIZE_MAX ? from : common_dominator(cfg, best, from);
      }
      changed |= best != node->dominator;
      node->dominator = best;
    }
  }
}

// Sets `first` and `descendants` of each node, so that cfg_dominates() takes constant time.
static void number_dominator_tree(struct cfg *cfg) {
  for (size_t i = cfg->count; i-- > 1;)
    cfg->nodes[cfg->nodes[i].dominator].descendants += cfg->nodes[i].descendants + 1;
  // Each child in the tree takes the next free range of the numbers that follow its dominator's.
  FREED size_t *numbers_used = xcalloc(cfg->count, sizeof *numbers_used);
  for (size_t i = 1; i < cfg->count; i++) {
    struct cfg_node *node = &cfg->nodes[i];
    node->first = cfg->nodes[node->dominator].first + 1 + numbers_used[node->dominator];
    numbers_used[node->dominator] += node->descendants + 1;
  }
}

struct cfg cfg_analyse(LLVMValueRef function) {
  struct cfg cfg = {0};
  if (LLVMIsDeclaration(function))
    return cfg;
  order_blocks(&cfg, function);
  for (size_t i = 0; i < cfg.count; i++) {
    LLVMBasicBlockRef block = cfg.nodes[i].block;
    for (unsigned s = 0; s < successor_count(block); s++) {
      struct cfg_node *to = &cfg.nodes[node_index(&cfg, successor(block, s))];
      ARRAY_PUSH(to->predecessors, block);
    }
  }
  find_dominators(&cfg);
  number_dominator_tree(&cfg);
  return cfg;
}

const struct cfg_node *cfg_node(const struct cfg *cfg, LLVMBasicBlockRef block) {
  return map_get(&cfg->numbers, block) ? &cfg->nodes[node_index(cfg, block)] : NULL;
}

bool cfg_dominates(const struct cfg *cfg, LLVMBasicBlockRef one, LLVMBasicBlockRef other) {
  const struct cfg_node *above = cfg_node(cfg, one), *below = cfg_node(cfg, other);
  return above && below && above->first <= below->first &&
         below->first <= above->first + above->descendants;
}

bool cfg_can_merge_into_predecessor(const struct cfg *cfg, LLVMBasicBlockRef block) {
  const struct cfg_node *node = cfg_node(cfg, block);
  if (!node || node->predecessors.count != 1)
    return false;
  FOR_USES(use, LLVMBasicBlockAsValue(block))
    if (LLVMIsABlockAddress(LLVMGetUser(use)))
      return false;
  LLVMBasicBlockRef before = node->predecessors.items[0];
  return successor_count(before) == 1 && compat_is_branch(LLVMGetBasicBlockTerminator(before));
}

void cfg_free(struct cfg *cfg) {
  for (size_t i = 0; i < cfg->count; i++)
    free(cfg->nodes[i].predecessors.items);
  free(cfg->nodes);
  map_free(&cfg->numbers);
}
