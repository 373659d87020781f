#include "engine/ir/flow.h"

#include "engine/compat.h"
#include "engine/ir/values.h"

#include <stdint.h>
#include <stdlib.h>

unsigned successor_count(LLVMBasicBlockRef block) {
  return LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block));
}

LLVMBasicBlockRef successor(LLVMBasicBlockRef block, unsigned index) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), index);
}

bool has_plain_flow(LLVMValueRef function) {
  FOR_BLOCKS(block, function) {
    LLVMValueRef end = LLVMGetBasicBlockTerminator(block);
    if (successor_count(block) && !compat_is_branch(end) && !LLVMIsASwitchInst(end))
      return false;
  }
  return true;
}

// Successors are visited last first, so that a branch's first arm comes first in the result.
static void order_blocks(struct flow *flow, LLVMValueRef function) {
  struct visit {
    LLVMBasicBlockRef block;
    unsigned left;
  };
  size_t total = LLVMCountBasicBlocks(function), depth = 0;
  struct visit *stack = xcalloc(total, sizeof *stack);
  LLVMBasicBlockRef *postorder = xcalloc(total, sizeof *postorder);
  LLVMBasicBlockRef next = LLVMGetFirstBasicBlock(function);
  do {
    if (next && !map_get(&flow->numbers, next)) {
      map_put(&flow->numbers, next, 1);
      stack[depth++] = (struct visit){next, successor_count(next)};
    }
    struct visit *top = &stack[depth - 1];
    next = top->left ? successor(top->block, --top->left) : NULL;
    if (!next)
      postorder[flow->count++] = stack[--depth].block;
  } while (depth);
  flow->nodes = xcalloc(flow->count, sizeof *flow->nodes);
  for (size_t i = 0; i < flow->count; i++) {
    flow->nodes[i].block = postorder[flow->count - 1 - i];
    map_put(&flow->numbers, flow->nodes[i].block, i + 1);
  }
  free(stack);
  free(postorder);
}

static size_t number_of(const struct flow *flow, LLVMBasicBlockRef block) {
  return map_get(&flow->numbers, block) - 1;
}

static size_t common_dominator(const struct flow *flow, size_t one, size_t other) {
  while (one != other) {
    if (one > other)
      one = flow->nodes[one].dominator;
    else
      other = flow->nodes[other].dominator;
  }
  return one;
}

// The iterative method of Cooper, Harvey and Kennedy.
static void find_dominators(struct flow *flow) {
  for (size_t i = 1; i < flow->count; i++)
    flow->nodes[i].dominator = SIZE_MAX;
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 1; i < flow->count; i++) {
      struct flow_node *node = &flow->nodes[i];
      size_t best = SIZE_MAX;
      for (size_t p = 0; p < node->predecessors.count; p++) {
        size_t from = number_of(flow, node->predecessors.items[p]);
        if (flow->nodes[from].dominator != SIZE_MAX)
          best = best == SIZE_MAX ? from : common_dominator(flow, best, from);
      }
      changed |= best != node->dominator;
      node->dominator = best;
    }
  }
}

static void number_dominator_tree(struct flow *flow) {
  for (size_t i = flow->count; i-- > 1;)
    flow->nodes[flow->nodes[i].dominator].descendants += flow->nodes[i].descendants + 1;
  size_t *given = xcalloc(flow->count, sizeof *given);
  for (size_t i = 1; i < flow->count; i++) {
    struct flow_node *node = &flow->nodes[i];
    node->first = flow->nodes[node->dominator].first + 1 + given[node->dominator];
    given[node->dominator] += node->descendants + 1;
  }
  free(given);
}

struct flow flow_analyse(LLVMValueRef function) {
  struct flow flow = {0};
  if (LLVMIsDeclaration(function))
    return flow;
  order_blocks(&flow, function);
  for (size_t i = 0; i < flow.count; i++) {
    LLVMBasicBlockRef block = flow.nodes[i].block;
    for (unsigned s = 0; s < successor_count(block); s++) {
      struct flow_node *to = &flow.nodes[number_of(&flow, successor(block, s))];
      ARRAY_PUSH(to->predecessors, block);
    }
  }
  find_dominators(&flow);
  number_dominator_tree(&flow);
  return flow;
}

const struct flow_node *flow_node(const struct flow *flow, LLVMBasicBlockRef block) {
  return map_get(&flow->numbers, block) ? &flow->nodes[number_of(flow, block)] : NULL;
}

bool flow_dominates(const struct flow *flow, LLVMBasicBlockRef one, LLVMBasicBlockRef other) {
  const struct flow_node *above = flow_node(flow, one), *below = flow_node(flow, other);
  return above && below && above->first <= below->first &&
         below->first <= above->first + above->descendants;
}

bool flow_is_chained(const struct flow *flow, LLVMBasicBlockRef block) {
  const struct flow_node *node = flow_node(flow, block);
  if (!node || node->predecessors.count != 1)
    return false;
  LLVMBasicBlockRef before = node->predecessors.items[0];
  return successor_count(before) == 1 && compat_is_branch(LLVMGetBasicBlockTerminator(before));
}

void flow_free(struct flow *flow) {
  for (size_t i = 0; i < flow->count; i++)
    free(flow->nodes[i].predecessors.items);
  free(flow->nodes);
  map_free(&flow->numbers);
}
