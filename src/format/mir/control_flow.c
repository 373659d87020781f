// Holds the passes over the blocks and edges of MIR.
#include "format/mir/passes.h"
#include "format/mir/text.h"

static void remove_branches(struct mir_function *function, struct mir_block *block) {
  // Only the end of the block is scanned. Even after merges, all remaining branches are there.
  for (size_t i = block->code.count; i-- && (mir_is_terminator(&block->code.items[i]) ||
                                             starts_with(block->code.items[i].opcode, "DBG_"));)
    if (mir_is_branch(&block->code.items[i]))
      block->code.items[i].fate = MIR_REMOVED;
  block->successors.count = 0;
  block->spells_successors = false;
  block->falls_to = NULL;
  function->has_new_flow = true;
}

// Turns a phi into a COPY of a value that comes from `into`, or from a block that has been merged
// into it. The phi is removed if it has no such value.
static void replace_phi_with_copy(struct mir_instruction *phi, const struct mir_block *into) {
  struct mir_operand *operands = phi->operands.items;
  // A phi's operands are its result, and then pairs of a value and a block.
  for (size_t i = 2; phi->fate == MIR_STAYS && i < phi->operands.count; i += 2) {
    const struct mir_block *from = operands[i].block;
    while (from && from != into)
      from = from->merged_into;
    if (from && mir_reads(&operands[i - 1])) {
      operands[1] = operands[i - 1];
      phi->operands.count = 2;
      phi->opcode = "COPY";
      return;
    }
  }
  phi->fate = MIR_REMOVED;
}

// Moves a block's code and successors to the end of `into`. The terminators of `into` are removed,
// as none may stand in the middle of a block.
static void append_block(struct mir_function *function, struct mir_block *into,
                         struct mir_block *block) {
  remove_branches(function, into);
  for (size_t i = into->code.count; i-- && (mir_is_terminator(&into->code.items[i]) ||
                                            starts_with(into->code.items[i].opcode, "DBG_"));)
    into->code.items[i].fate = MIR_REMOVED;
  FOR_ITEMS(instruction, block->code) {
    if (mir_opcode_is_phi(instruction->opcode))
      replace_phi_with_copy(instruction, into);
    ARRAY_PUSH(into->code, *instruction);
  }
  FOR_ITEMS(edge, block->successors)
    ARRAY_PUSH(into->successors, *edge);
  into->falls_to = block->falls_to;
  block->code.count = block->successors.count = 0;
  block->merged_into = into;
  block->is_gone = true;
}

void mir_list_flatten(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    if (function->blocks.count > 1 ||
        (function->blocks.count && function->blocks.items[0]->successors.count))
      ADD_MIR_SITE(sites, function);
}

// Merges the blocks into the entry in reverse post-order, which keeps definitions above their uses.
void mir_flatten(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  struct mir_function *function = site->function;
  struct mir_block *entry = function->blocks.items[0];
  FREED size_t *edges_taken = xcalloc(function->blocks.count, sizeof *edges_taken);
  FREED bool *is_seen = xcalloc(function->blocks.count, sizeof *is_seen);
  FREED_ITEMS ARRAY(struct mir_block *) path = {0}, post_order = {0};
  ARRAY_PUSH(path, entry);
  is_seen[0] = true;
  while (path.count) {
    struct mir_block *block = path.items[path.count - 1];
    if (edges_taken[block->index] == block->successors.count) {
      ARRAY_PUSH(post_order, block);
      path.count--;
      continue;
    }
    struct mir_block *next =
        block->successors.items[block->successors.count - ++edges_taken[block->index]].block;
    if (!is_seen[next->index])
      ARRAY_PUSH(path, next);
    is_seen[next->index] = true;
  }
  // The entry is the last block in post-order, and is skipped.
  for (size_t i = post_order.count - 1; i--;)
    append_block(function, entry, post_order.items[i]);
  remove_branches(function, entry);
  // A register that one path has killed may be read by the path that follows it in the merged
  // block.
  for (size_t i = 0; post_order.count > 1 && i < entry->code.count; i++)
    FOR_ITEMS(operand, entry->code.items[i].operands)
      operand->flags &= ~(unsigned)MIR_KILLED;
}

void mir_list_branches(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_BLOCKS(block, function)
      FOR_ITEMS(edge, block->successors)
        if (block->successors.count > 1 && edge->block != block)
          ADD_MIR_SITE(sites, function, block, .successor = edge->block);
}

void mir_list_exits(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_BLOCKS(block, function)
      if (block->successors.count)
        ADD_MIR_SITE(sites, function, block);
}

// Makes the site's successor the block's only one. If the site has none, the block loses all its
// successors.
void mir_keep_one_successor(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  // Another site of the same trial may have chosen this block's successor already.
  if (site->successor && site->block->successors.count < 2)
    return;
  remove_branches(site->function, site->block);
  // The repair adds a branch if the successor is not the next block.
  site->block->falls_to = site->successor;
  if (site->successor)
    ARRAY_PUSH(site->block->successors, (struct mir_edge){site->successor, ""});
}

void mir_list_merge(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FOR_MIR_BLOCKS(block, function) {
      size_t count = block->predecessors.count;
      if (block->index &&
          (!count || (count == 1 && block->predecessors.items[0]->successors.count == 1)))
        ADD_MIR_SITE(sites, function, block);
    }
  }
}

// Merges a block into its only predecessor. A block without predecessors is left for the repair to
// drop.
void mir_merge(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  struct mir_block *into =
      site->block->predecessors.count ? site->block->predecessors.items[0] : NULL;
  // Another site of the same trial may have merged the predecessor into a third block.
  while (into && into->merged_into)
    into = into->merged_into;
  if (into && into != site->block)
    append_block(site->function, into, site->block);
  site->function->has_new_flow = true;
}

// Whether a block other than the entry does nothing but pass control to one other block.
static bool is_forwarding_block(const struct mir_block *block) {
  FOR_ITEMS(instruction, block->code)
    if (!mir_is_branch(instruction) || !mir_opcode_is_barrier(instruction->opcode))
      return false;
  return block->index && block->successors.count == 1 && block->successors.items->block != block;
}

void mir_list_blocks(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_BLOCKS(block, function)
      if (is_forwarding_block(block))
        ADD_MIR_SITE(sites, function, block);
}

// Gives a phi an incoming value for `from`: the same value that it has for the block `like`.
static void add_incoming(struct mir_instruction *phi, const struct mir_block *like,
                         struct mir_block *from) {
  for (size_t i = 2, count = phi->operands.count; i < count; i += 2) {
    if (phi->operands.items[i].block == like) {
      ARRAY_PUSH(phi->operands, phi->operands.items[i - 1]);
      ARRAY_PUSH(phi->operands, (struct mir_operand){.block = from});
    }
  }
}

// Redirects the predecessors of an empty block to its successor. A predecessor that already has an
// edge to that successor is left as it is.
void mir_bypass(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  struct mir_block *block = site->block, *target = block->successors.items->block;
  for (size_t i = 0; target != block && i < block->predecessors.count; i++) {
    struct mir_block *from = block->predecessors.items[i];
    if (!mir_has_successor(from, block) || mir_has_successor(from, target))
      continue;
    FOR_ITEMS(edge, from->successors)
      edge->block = edge->block == block ? target : edge->block;
    FOR_ITEMS(instruction, from->code)
      FOR_ITEMS(operand, instruction->operands)
        if (operand->block == block && !mir_opcode_is_phi(instruction->opcode))
          operand->block = target;
    from->falls_to = from->falls_to == block ? target : from->falls_to;
    // The target has a new predecessor, for which each of its phis needs a value.
    FOR_ITEMS(instruction, target->code)
      if (mir_opcode_is_phi(instruction->opcode))
        add_incoming(instruction, block, from);
    ARRAY_PUSH(target->predecessors, from);
  }
  site->function->has_new_flow = true;
}
