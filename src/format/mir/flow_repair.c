// Repairs a MIR function whose edges have changed. Unreachable blocks are dropped, phis lose the
// incoming values of removed edges, and a branch is added where a block can no longer fall through.
#include "format/mir/repair.h"
#include "format/mir/text.h"

#include <string.h>

// Replaces a block with the block that holds its code after all merges, and shortens that chain.
static void follow_merges(struct mir_block **block) {
  struct mir_block *last = *block;
  while (last && last->merged_into)
    last = last->merged_into;
  for (struct mir_block *at = *block, *next; at != last; at = next) {
    next = at->merged_into;
    at->merged_into = last;
  }
  *block = last;
}

static void drop_unreachable(struct mir_function *function) {
  FREED_ITEMS ARRAY(struct mir_block *) reached = {0};
  FOR_MIR_BLOCKS(block, function) {
    ARRAY_KEEP(edge, block->successors, !edge->block->is_gone);
    block->predecessors.count = 0;
  }
  // Every block but the entry counts as gone until the walk reaches it. The walk also rebuilds the
  // predecessors.
  FOR_MIR_BLOCKS(block, function)
    block->is_gone = block->index != 0;
  ARRAY_PUSH(reached, function->blocks.items[0]);
  for (size_t i = 0; i < reached.count; i++) {
    FOR_ITEMS(edge, reached.items[i]->successors) {
      if (edge->block->is_gone)
        ARRAY_PUSH(reached, edge->block);
      edge->block->is_gone = false;
      ARRAY_PUSH(edge->block->predecessors, reached.items[i]);
    }
  }
  // The dropped blocks are not freed yet, as phis may still point to them.
  FOR_MIR_BLOCKS(block, function)
    if (block->is_gone)
      ARRAY_PUSH(function->removed_blocks, block);
  ARRAY_KEEP(block, function->blocks, !(*block)->is_gone);
  for (size_t i = 0; i < function->blocks.count; i++)
    function->blocks.items[i]->index = i;
}

// Drops each pair of a value and a block whose edge to the phi's block is gone.
static void repair_phi(const struct mir_block *block, struct mir_instruction *phi) {
  for (size_t i = 2; i < phi->operands.count; i += 2) {
    struct mir_operand *from = &phi->operands.items[i];
    follow_merges(&from->block);
    from[-1].is_gone = from->is_gone =
        !from->block || from->block->is_gone || !mir_has_successor(from->block, block);
  }
}

// Returns the opcode of an unconditional branch, which is generic if the function has generic code.
static const char *branch_opcode(const struct mir_function *function) {
  FOR_MIR_CODE(instruction, function)
    if (starts_with(instruction->opcode, "G_"))
      return "G_BR";
  return "S_BRANCH";
}

void mir_repair_flow(struct mir_function *function) {
  if (!function->has_new_flow || !function->blocks.count)
    return;
  drop_unreachable(function);
  const char *opcode = branch_opcode(function);
  FOR_MIR_BLOCKS(block, function) {
    FOR_ITEMS(instruction, block->code)
      if (mir_opcode_is_phi(instruction->opcode))
        repair_phi(block, instruction);
    if (block->falls_to && !block->falls_to->is_gone &&
        block->falls_to->index != block->index + 1) {
      struct mir_instruction branch = {.flags = "", .opcode = opcode};
      ARRAY_PUSH(branch.operands, (struct mir_operand){.block = block->falls_to});
      ARRAY_PUSH(block->code, branch);
      block->falls_to = NULL;
    }
  }
  mir_compact(function);
}
