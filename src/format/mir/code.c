// Holds the passes that take instructions out of MIR. A removed result that is still read gets an
// IMPLICIT_DEF. A cut also leaves an S_NOP that reads the instruction's operands, which keeps their
// definitions alive. Both kinds of stand-in are called fillers; see fillers.c.
#include "format/mir/passes.h"
#include "format/mir/text.h"

#include <string.h>

static struct mir_instruction *end_of_code(const struct mir_block *block) {
  return block->code.items + block->code.count;
}

// Removing the head of a bundle removes the whole bundle.
void mir_remove_instruction(struct mir_function *function, struct mir_block *block,
                            struct mir_instruction *instruction, enum mir_fate fate) {
  function->has_new_code = true;
  instruction->fate = fate;
  for (struct mir_instruction *member = instruction + 1;
       !instruction->is_bundled && member < end_of_code(block) && member->is_bundled; member++) {
    member->fate = fate;
    member->is_bundled = false;
  }
}

// Whether the instruction is an unconditional branch to the block that follows anyway.
static bool is_needless_branch(const struct mir_block *block,
                               const struct mir_instruction *branch) {
  return mir_opcode_is_barrier(branch->opcode) && branch->operands.count == 1 &&
         branch->operands.items->block && branch->operands.items->block->index == block->index + 1;
}

// Instructions are listed from the end, so that uses are removed before their definitions.
void mir_list_instructions(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    for (size_t b = function->blocks.count; b--;) {
      struct mir_block *block = function->blocks.items[b];
      for (size_t i = block->code.count; i--;)
        if (!mir_is_branch(&block->code.items[i]) ||
            is_needless_branch(block, &block->code.items[i]))
          ADD_MIR_SITE(sites, function, block, .instruction = &block->code.items[i]);
    }
  }
}

// Lists the sites of the pass `instructions`. Removing an instruction amounts to cutting it and
// then removing the S_NOP that the cut has left. If `cuts` is enabled, only the S_NOPs are listed,
// as removing an instruction that could not be cut would waste a test.
void mir_list_removable_instructions(struct mir_edit *edit, struct mir_sites *sites) {
  mir_list_instructions(edit, sites);
  if (edit->policy->passes.has[PASS_cuts])
    ARRAY_KEEP(site, *sites, site->instruction && strcmp(site->instruction->opcode, "S_NOP") == 0);
}

// Lists the instructions that an analysis can remove to learn which operations a failure needs.
void mir_list_operations(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FOR_MIR_CODE(instruction, function) {
      FREED char *line = mir_print_instruction(instruction);
      char *operation = mir_operation_of(line);
      if (operation)
        ADD_MIR_SITE(sites, function, instruction_block, .instruction = instruction,
                     .label = mir_adopt_string(&edit->module, operation));
    }
  }
}

static void remove_at_site(const struct mir_site *site, enum mir_fate fate) {
  if (is_needless_branch(site->block, site->instruction))
    site->block->falls_to = site->instruction->operands.items->block;
  mir_remove_instruction(site->function, site->block, site->instruction, fate);
}

void mir_remove(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  remove_at_site(site, MIR_REMOVED);
}

void mir_cut(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  remove_at_site(site, MIR_CUT);
}

static bool same_or_none(const char *one, const char *other) {
  return one && other ? strcmp(one, other) == 0 : one == other;
}

static bool are_alike(const struct mir_register *one, const struct mir_register *other) {
  return same_or_none(one->register_class, other->register_class) &&
         same_or_none(one->type, other->type);
}

// Returns an operand that can replace the instruction's result, or NULL. Both registers must have a
// single definition, so that the operand's definition dominates every use of the result.
static struct mir_operand *operand_to_forward(const struct mir_instruction *instruction,
                                              const unsigned *definitions) {
  const struct mir_operand *result = instruction->operands.items;
  if (!result || !mir_defines(result) || !mir_is_virtual(result->reg) || result->text ||
      !result->is_read || definitions[result->reg->index] != 1 ||
      mir_opcode_is_phi(instruction->opcode) || mir_is_branch(instruction))
    return NULL;
  FOR_ITEMS(operand, instruction->operands)
    if (mir_is_virtual(operand->reg) && mir_reads(operand) && !operand->text &&
        operand->reg != result->reg && definitions[operand->reg->index] == 1 &&
        are_alike(operand->reg, result->reg))
      return operand;
  return NULL;
}

static unsigned *count_definitions(const struct mir_function *function) {
  unsigned *definitions = xcalloc(function->registers.count + 1, sizeof *definitions);
  FOR_MIR_CODE(instruction, function)
    FOR_ITEMS(operand, instruction->operands)
      if (mir_defines(operand))
        definitions[operand->reg->index]++;
  return definitions;
}

// Lists each IMPLICIT_DEF that an earlier one in its block, of the same class and type, can
// replace.
void mir_list_equal_fillers(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FREED unsigned *definitions = count_definitions(function);
    FOR_MIR_BLOCKS(block, function) {
      FREED_ITEMS ARRAY(struct mir_operand *) firsts = {0};
      FOR_ITEMS(instruction, block->code) {
        struct mir_operand *result = instruction->operands.items;
        if (!mir_opcode_is_implicit_def(instruction->opcode) || !result ||
            !mir_is_virtual(result->reg) || result->text || definitions[result->reg->index] != 1)
          continue;
        size_t first = 0;
        while (first < firsts.count && !are_alike(firsts.items[first]->reg, result->reg))
          first++;
        if (first < firsts.count)
          ADD_MIR_SITE(sites, function, block, .instruction = instruction,
                       .operand = firsts.items[first]);
        else
          ARRAY_PUSH(firsts, result);
      }
    }
  }
}

void mir_list_forward(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FREED unsigned *definitions = count_definitions(function);
    FOR_MIR_CODE(instruction, function) {
      struct mir_operand *operand = operand_to_forward(instruction, definitions);
      if (operand)
        ADD_MIR_SITE(sites, function, instruction_block, .instruction = instruction,
                     .operand = operand);
    }
  }
}

void mir_forward(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  struct mir_operand *result = site->instruction->operands.items;
  struct mir_register *source = site->operand->reg;
  // Another site of the same trial may have replaced the source already.
  while (source->replacement)
    source = source->replacement;
  if (source == result->reg) // Unreachable code may forward a register to itself.
    return;
  result->reg->replacement = source;
  // The result has no uses left, so the repair must not give it an IMPLICIT_DEF.
  result->is_gone = true;
  remove_at_site(site, MIR_REMOVED);
}

void mir_list_bundles(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    FOR_MIR_CODE(head, function)
      if (!head->is_bundled && head + 1 < end_of_code(head_block) && head[1].is_bundled)
        ADD_MIR_SITE(sites, function, head_block, .instruction = head);
}

void mir_unbundle(struct mir_edit *edit, const struct mir_site *site) {
  (void)edit;
  struct mir_instruction *head = site->instruction;
  for (struct mir_instruction *member = head + 1;
       member < end_of_code(site->block) && member->is_bundled; member++) {
    member->is_bundled = false;
    FOR_ITEMS(operand, member->operands)
      operand->flags &= ~(unsigned)MIR_INTERNAL;
  }
  // A BUNDLE only repeats the operands of its members, so it goes without leaving fillers. Any
  // other head is a real instruction, and stays.
  if (strcmp(head->opcode, "BUNDLE") != 0)
    return;
  head->operands.count = 0;
  remove_at_site(site, MIR_REMOVED);
}

static bool is_debug_operand(const struct mir_operand *operand) {
  return !operand->reg && starts_with(operand->text ? operand->text : "", "debug-");
}

static bool has_debug_info(const struct mir_function *function) {
  FOR_MIR_CODE(instruction, function) {
    if (starts_with(instruction->opcode, "DBG_"))
      return true;
    FOR_ITEMS(operand, instruction->operands)
      if (is_debug_operand(operand))
        return true;
  }
  return false;
}

// All the debug information of the module is one site.
void mir_list_debug_info(struct mir_edit *edit, struct mir_sites *sites) {
  FOR_MIR_FUNCTIONS(function, &edit->module)
    if (!sites->count && has_debug_info(function))
      ADD_MIR_SITE(sites, NULL);
}

void mir_strip_debug_info(struct mir_edit *edit, const struct mir_site *site) {
  (void)site;
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    FOR_MIR_CODE(instruction, function) {
      if (starts_with(instruction->opcode, "DBG_"))
        mir_remove_instruction(function, instruction_block, instruction, MIR_REMOVED);
      FOR_ITEMS(operand, instruction->operands)
        operand->is_gone = is_debug_operand(operand);
    }
  }
}
