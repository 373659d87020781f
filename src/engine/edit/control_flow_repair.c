#include "engine/edit/control_flow_repair.h"

#include "engine/edit/control_flow.h"
#include "engine/edit/convergence.h"
#include "engine/edit/instruction_removal.h"
#include "engine/ir/cfg.h"

#include <stdlib.h>

struct repair {
  struct edit *edit;
  LLVMValueRef function;
  struct cfg cfg;
};

// Turns each conditional branch or switch whose edges all lead to one block into a plain branch.
static void fold_branches_with_one_target(struct edit *edit, LLVMValueRef function) {
  FOR_BLOCKS(block, function) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    unsigned count = successor_count(block), same = 0;
    while (same < count && successor(block, same) == successor(block, 0))
      same++;
    if (same == count && (LLVMIsASwitchInst(terminator) || is_conditional_branch(terminator)))
      control_flow_jump(edit, block, successor(block, 0));
  }
}

static bool reaches_end_of(const struct repair *repair, LLVMValueRef value,
                           LLVMBasicBlockRef block) {
  return !is_instruction(value) ||
         cfg_dominates(&repair->cfg, LLVMGetInstructionParent(value), block);
}

// Chooses the phi's incoming value for a new edge. Reuses the value of a removed edge if that value
// is available at the end of `from`, and prefers the last such instruction. Otherwise returns a
// hole.
static LLVMValueRef value_for_new_edge(struct repair *repair, LLVMValueRef phi,
                                       LLVMBasicBlockRef from, const struct map *predecessors) {
  LLVMValueRef best = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (!map_get(predecessors, LLVMGetIncomingBlock(phi, i)) && value != phi &&
        reaches_end_of(repair, value, from) && (!best || is_instruction(value)))
      best = value;
  }
  return best ? best : edit_hole_for(repair->edit, repair->function, phi);
}

// Rebuilds the phi if its incoming blocks are not the block's predecessors. `predecessors` maps
// each predecessor to its number of edges into the block.
static void repair_phi(struct repair *repair, LLVMValueRef phi, const struct cfg_node *node,
                       const struct map *predecessors) {
  FREED_BY(map_free) struct map incoming = {0};
  bool matches_edges = LLVMCountIncoming(phi) == node->predecessors.count;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    map_put(&incoming, LLVMGetIncomingBlock(phi, i), (uintptr_t)LLVMGetIncomingValue(phi, i));
    matches_edges &= map_get(predecessors, LLVMGetIncomingBlock(phi, i)) == 1;
  }
  if (!matches_edges || incoming.count != predecessors->count) {
    // The C API cannot remove a phi's incoming edges, so a new phi is built. The analysis of
    // uniformity has not seen that phi, and is told below if the old one was divergent.
    bool diverges = is_divergent(&repair->edit->uniformity, phi);
    LLVMValueRef fresh =
        LLVMBuildPhi(edit_builder_at(repair->edit, NULL, phi), LLVMTypeOf(phi), "");
    for (size_t i = 0; i < node->predecessors.count; i++) {
      LLVMBasicBlockRef from = node->predecessors.items[i];
      LLVMValueRef value = map_get_pointer(&incoming, from);
      if (!value) {
        value = value_for_new_edge(repair, phi, from, predecessors);
        // Several edges from one block must all carry the same value.
        map_put(&incoming, from, (uintptr_t)value);
      }
      LLVMAddIncoming(fresh, &value, &from, 1);
    }
    if (diverges)
      uniformity_mark_divergent(&repair->edit->uniformity, fresh);
    edit_supersede(repair->edit, phi, fresh);
  }
}

// Counts the edges from each predecessor of the block, and makes the block's phis agree with them.
static void repair_phis(struct repair *repair, const struct cfg_node *node) {
  FREED_BY(map_free) struct map predecessors = {0};
  for (size_t i = 0; i < node->predecessors.count; i++)
    map_put(&predecessors, node->predecessors.items[i],
            map_get(&predecessors, node->predecessors.items[i]) + 1);
  FOR_INSTRUCTIONS(phi, node->block) {
    if (!LLVMIsAPHINode(phi))
      break;
    repair_phi(repair, phi, node, &predecessors);
  }
}

// Replaces each operand whose definition does not dominate the use with a hole.
static void repair_dominance(struct repair *repair) {
  FREED_BY(map_free) struct map visited = {0}, holes = {0};
  for (size_t n = 0; n < repair->cfg.count; n++) {
    LLVMBasicBlockRef block = repair->cfg.nodes[n].block;
    FOR_INSTRUCTIONS(user, block) {
      for (unsigned i = 0; is_instruction(user) && i < operand_count(user); i++) {
        LLVMValueRef value = LLVMGetOperand(user, i);
        // A phi uses its operand at the end of the incoming block. For other users, `visited` tells
        // whether a definition in the same block comes first.
        if (!is_instruction(value) ||
            (LLVMIsAPHINode(user)
                 ? reaches_end_of(repair, value, LLVMGetIncomingBlock(user, i))
                 : map_get(&visited, value) && reaches_end_of(repair, value, block)))
          continue;
        // A lifetime marker is invalid with a hole as its operand, so the marker goes instead.
        if (is_lifetime_marker(user)) {
          instruction_erase(user);
          break;
        }
        if (!map_get(&holes, value))
          map_put(&holes, value, (uintptr_t)edit_hole_for(repair->edit, repair->function, value));
        LLVMSetOperand(user, i, map_get_pointer(&holes, value));
      }
      map_put(&visited, user, true);
    }
  }
}

// Deletes the unreachable blocks. All of them are emptied first, as they may refer to each other.
static void delete_unreachable(const struct repair *repair) {
  FOR_BLOCKS(block, repair->function)
    if (!cfg_node(&repair->cfg, block))
      FOR_INSTRUCTIONS(instruction, block)
        instruction_erase(instruction);
  FOR_BLOCKS(block, repair->function)
    if (!cfg_node(&repair->cfg, block))
      LLVMDeleteBasicBlock(block);
}

// Moves the code of `second` to the end of `first`, its only predecessor. Each phi of `second` thus
// has one incoming value, which replaces the phi.
static void merge_blocks(struct edit *edit, LLVMBasicBlockRef first, LLVMBasicBlockRef second) {
  instruction_erase(LLVMGetBasicBlockTerminator(first));
  // Replacing the uses of `second` also updates the phis of its successors, but only while `second`
  // still has its terminator.
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(second), LLVMBasicBlockAsValue(first));
  FOR_INSTRUCTIONS(instruction, second) {
    if (LLVMIsAPHINode(instruction)) {
      LLVMReplaceAllUsesWith(instruction, LLVMGetIncomingValue(instruction, 0));
      instruction_erase(instruction);
    } else {
      edit_move(edit, instruction, first, NULL);
    }
  }
  LLVMDeleteBasicBlock(second);
}

// Merges each block that can be merged into its predecessor, except for the pairs in `kept_apart`,
// which were a chain before the edit.
static void merge_chains(const struct repair *repair, const struct map *kept_apart) {
  const struct cfg *cfg = &repair->cfg;
  // Decide all merges before making any, because merging deletes blocks that `cfg` still refers to.
  FREED LLVMBasicBlockRef *into = xcalloc(cfg->count, sizeof *into);
  for (size_t i = 0; i < cfg->count; i++) {
    const struct cfg_node *node = &cfg->nodes[i];
    if (control_flow_can_merge(repair->edit, cfg, node->block) &&
        map_get_pointer(kept_apart, node->block) != node->predecessors.items[0])
      // The only predecessor is also the dominator. If it is merged too, this block follows it.
      into[i] = into[node->dominator] ? into[node->dominator] : node->predecessors.items[0];
  }
  for (size_t i = 0; i < cfg->count; i++)
    if (into[i])
      merge_blocks(repair->edit, into[i], cfg->nodes[i].block);
}

void control_flow_repair(struct edit *edit, LLVMValueRef function) {
  struct change *change = edit_change(edit, function);
  if (!change->cfg_changed)
    return;
  fold_branches_with_one_target(edit, function);
  // The edges are final from here on, so one graph serves all steps. Convergence tokens are
  // repaired before dominance, as no hole can stand in for a token.
  struct repair repair = {edit, function, cfg_analyse(function)};
  for (size_t i = 0; i < repair.cfg.count; i++)
    repair_phis(&repair, &repair.cfg.nodes[i]);
  convergence_repair(edit, function, &repair.cfg);
  repair_dominance(&repair);
  delete_unreachable(&repair);
  merge_chains(&repair, &change->kept_apart);
  cfg_free(&repair.cfg);
  change->cfg_changed = false;
  map_free(&change->kept_apart);
}
