#include "engine/ir/endless_loops.h"

#include "engine/ir/cfg.h"
#include "engine/ir/values.h"

struct loop {
  ARRAY(LLVMBasicBlockRef) blocks; // The header comes first.
  struct map has_block;
  bool writes_memory;
};

static void loop_free(struct loop *loop) {
  free(loop->blocks.items);
  map_free(&loop->has_block);
}

// Whether the edge can be taken, which only a branch on a constant rules out. Successor 0 of a
// branch is taken on true, and successor 1 on false.
static bool can_take_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
  LLVMValueRef branch = LLVMGetBasicBlockTerminator(from);
  LLVMValueRef condition = is_conditional_branch(branch) ? LLVMGetCondition(branch) : NULL;
  return !condition || !LLVMIsAConstantInt(condition) ||
         successor(from, LLVMIsNull(condition) ? 1 : 0) == to;
}

static void add_block(struct loop *loop, LLVMBasicBlockRef block) {
  if (map_get(&loop->has_block, block))
    return;
  map_put(&loop->has_block, block, true);
  ARRAY_PUSH(loop->blocks, block);
}

// Whether the instruction may change memory that the loop reads. A store to an alloca that nothing
// else uses cannot do so; folded_hazards.c adds such stores to watch values.
static bool may_write_memory(LLVMValueRef instruction) {
  LLVMValueRef pointer = accessed_pointer(instruction);
  if (LLVMIsAStoreInst(instruction))
    return !LLVMIsAAllocaInst(pointer) || LLVMGetNextUse(LLVMGetFirstUse(pointer));
  return !LLVMIsALoadInst(instruction) && !LLVMIsATerminatorInst(instruction) &&
         !LLVMIsAPHINode(instruction) && !is_pure(instruction);
}

// Returns the natural loop of a header: the blocks that reach one of its back edges without passing
// through the header. The loop has no blocks if the header has no back edge.
static struct loop loop_of(const struct cfg *cfg, const struct cfg_node *header) {
  struct loop loop = {0};
  FOR_ITEMS(latch, header->predecessors) {
    if (cfg_dominates(cfg, header->block, *latch) && can_take_edge(*latch, header->block)) {
      add_block(&loop, header->block);
      add_block(&loop, *latch);
    }
  }
  // The walk backwards skips index 0, the header, so that it never leaves the loop.
  for (size_t i = 1; i < loop.blocks.count; i++)
    FOR_ITEMS(predecessor, cfg_node(cfg, loop.blocks.items[i])->predecessors)
      add_block(&loop, *predecessor);
  FOR_ITEMS(block, loop.blocks)
    FOR_INSTRUCTIONS(instruction, *block)
      loop.writes_memory |= may_write_memory(instruction);
  return loop;
}

// How far can_change() has got with a value. Meeting a value again while it is ON_PATH means a
// recurrence, such as a counter. A phi of constants and other fixed values counts as FIXED, as it
// has its final value after one iteration.
enum visit { UNSEEN, ON_PATH, FIXED };

// Whether the value can keep changing from one iteration of the loop to the next.
static bool can_change(const struct loop *loop, LLVMValueRef value, struct map *visits) {
  if (!LLVMIsAInstruction(value) || !map_get(&loop->has_block, LLVMGetInstructionParent(value)))
    return false;
  if (map_get(visits, value) != UNSEEN)
    return map_get(visits, value) == ON_PATH;
  // A load may give a new value if the loop or another thread can write the memory. So may any
  // instruction with side effects. All other values change only if an operand does.
  if (LLVMIsALoadInst(value) ? loop->writes_memory || LLVMGetVolatile(value) ||
                                   LLVMGetOrdering(value) != LLVMAtomicOrderingNotAtomic
                             : !LLVMIsAPHINode(value) && !is_pure(value))
    return true;
  map_put(visits, value, ON_PATH);
  for (unsigned i = 0; i < operand_count(value); i++)
    if (can_change(loop, LLVMGetOperand(value, i), visits))
      return true;
  map_put(visits, value, FIXED);
  return false;
}

// Whether the block may choose another successor in a later iteration. A terminator without a
// condition, such as an invoke, is asked about itself, and counts as changing.
static bool has_changing_condition(const struct loop *loop, LLVMBasicBlockRef block) {
  FREED_BY(map_free) struct map visits = {0};
  LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
  return successor_count(block) > 1 &&
         can_change(loop,
                    is_conditional_branch(terminator) ? LLVMGetCondition(terminator)
                    : LLVMIsASwitchInst(terminator)   ? LLVMGetOperand(terminator, 0)
                                                      : terminator,
                    &visits);
}

static bool has_exit(const struct loop *loop, LLVMBasicBlockRef block) {
  for (unsigned i = 0; i < successor_count(block); i++)
    if (!map_get(&loop->has_block, successor(block, i)) &&
        can_take_edge(block, successor(block, i)))
      return true;
  return false;
}

static bool can_end(const struct loop *loop) {
  FOR_ITEMS(block, loop->blocks)
    if (has_exit(loop, *block) && has_changing_condition(loop, *block))
      return true;
  return false;
}

unsigned endless_loops_count(LLVMValueRef function) {
  FREED_BY(cfg_free) struct cfg cfg = cfg_analyse(function);
  unsigned count = 0;
  for (size_t i = 0; i < cfg.count; i++) {
    FREED_BY(loop_free) struct loop loop = loop_of(&cfg, &cfg.nodes[i]);
    count += loop.blocks.count && !can_end(&loop);
  }
  return count;
}
