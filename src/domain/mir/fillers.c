// What stands in for removed instructions: an IMPLICIT_DEF for a result, an S_NOP for a reader.
#include "domain/mir/liveness.h"
#include "domain/mir/repair.h"
#include "syntax/mir_text.h"

#include <string.h>

static bool reads_whole(const struct mir_instruction *instruction, const struct mir_register *reg) {
  FOR_ITEMS(operand, instruction->operands)
    if (operand->reg == reg && mir_reads(operand) && !operand->text)
      return true;
  return false;
}

// Close above the end of the block, so that the look takes no time.
static bool is_defined_above(const struct mir_block *block, const struct mir_register *reg) {
  enum { MAX_DISTANCE = 64 };
  for (size_t i = block->code.count; i-- && block->code.count - i <= MAX_DISTANCE;)
    FOR_ITEMS(operand, block->code.items[i].operands)
      if (operand->reg == reg && mir_defines(operand))
        return true;
  return false;
}

static void add_reader(const struct mir_instruction *removed, struct mir_block *block) {
  struct mir_instruction reader = {"", "S_NOP", .is_bundled = removed->is_bundled, .fate = MIR_NEW};
  ARRAY_PUSH(reader.operands, (struct mir_operand){.text = "0"});
  FOR_ITEMS(operand, removed->operands)
    if (mir_is_virtual(operand->reg) && mir_reads(operand) && !mir_defines(operand))
      ARRAY_PUSH(reader.operands,
                 (struct mir_operand){operand->reg, .text = operand->text, .flags = MIR_IMPLICIT});
  ARRAY_PUSH(block->code, reader);
}

// A register that was only updated keeps its earlier value. The first definition of a subregister
// gives way to one of the whole register.
static void add_definitions(const struct mir_instruction *removed, struct mir_block *block) {
  FOR_ITEMS(operand, removed->operands) {
    if (!mir_defines(operand) || mir_register_is_ambient(operand->reg) ||
        (mir_is_virtual(operand->reg) && reads_whole(removed, operand->reg) &&
         is_defined_above(block, operand->reg)))
      continue;
    struct mir_instruction definition = {"", operand->reg->type ? "G_IMPLICIT_DEF" : "IMPLICIT_DEF",
                                         .is_bundled = removed->is_bundled, .fate = MIR_NEW};
    ARRAY_PUSH(definition.operands,
               (struct mir_operand){operand->reg, .text = mir_reads(operand) ? operand->text : NULL,
                                    .flags = MIR_RESULT});
    ARRAY_PUSH(block->code, definition);
  }
}

// Fillers stand below the phis and above the terminators.
static void order_code(struct mir_block *block) {
  enum { PHIS, BODY, TERMINATORS, PARTS };
  struct mir_block ordered = {0};
  for (int part = PHIS; part < PARTS; part++) {
    bool has_ended = false;
    FOR_ITEMS(instruction, block->code) {
      has_ended |= !instruction->is_bundled && mir_is_terminator(instruction);
      int own = mir_opcode_is_phi(instruction->opcode)      ? PHIS
                : has_ended && instruction->fate != MIR_NEW ? TERMINATORS
                                                            : BODY;
      if (own == part)
        ARRAY_PUSH(ordered.code, *instruction);
    }
  }
  free(block->code.items);
  block->code = ordered.code;
}

void mir_add_fillers(struct mir_function *function) {
  FOR_MIR_BLOCKS(block, function) {
    struct mir_block old = {.code = block->code};
    block->code = (__typeof__(block->code)){0};
    FOR_ITEMS(instruction, old.code) {
      if (instruction->fate == MIR_STAYS || instruction->fate == MIR_NEW) {
        ARRAY_PUSH(block->code, *instruction);
        continue;
      }
      if (instruction->fate == MIR_CUT && !mir_opcode_is_phi(instruction->opcode))
        add_reader(instruction, block);
      add_definitions(instruction, block);
      free(instruction->operands.items);
    }
    free(old.code.items);
    order_code(block);
  }
}

struct usage {
  bool has_real_definition, is_read, is_read_in_part;
  struct mir_instruction *filler; // that has just defined all of it, in `block`
  const struct mir_block *block;
};

static struct usage *find_usage(const struct mir_function *function) {
  struct usage *all = xcalloc(function->registers.count + 1, sizeof *all);
  FOR_MIR_CODE(instruction, function) {
    FOR_ITEMS(operand, instruction->operands) {
      if (!operand->reg)
        continue;
      struct usage *usage = &all[operand->reg->index];
      bool is_use = mir_reads(operand) && !mir_defines(operand);
      usage->has_real_definition |=
          mir_defines(operand) && !mir_opcode_is_implicit_def(instruction->opcode);
      usage->is_read |= is_use && instruction->fate != MIR_NEW;
      usage->is_read_in_part |= is_use && operand->text;
    }
  }
  return all;
}

static void sweep(struct mir_function *function) {
  mir_compact(function);
  FOR_MIR_BLOCKS(block, function) {
    FOR_ITEMS(instruction, block->code)
      if (instruction->fate == MIR_REMOVED)
        free(instruction->operands.items);
    ARRAY_KEEP(instruction, block->code, instruction->fate != MIR_REMOVED);
  }
}

static void prune_readers(struct mir_function *function) {
  FREED struct usage *all = find_usage(function);
  FOR_MIR_CODE(instruction, function) {
    if (instruction->fate != MIR_NEW || strcmp(instruction->opcode, "S_NOP") != 0)
      continue;
    instruction->fate = MIR_REMOVED;
    FOR_ITEMS(operand, instruction->operands) {
      struct usage *usage = operand->reg ? &all[operand->reg->index] : NULL;
      operand->is_gone = usage && (usage->is_read || !usage->has_real_definition);
      if (usage && !operand->is_gone) {
        usage->is_read = true;
        instruction->fate = MIR_NEW;
      }
    }
  }
}

// Lanes need no IMPLICIT_DEF of their own if nothing reads them alone, or if all have one.
static void prune_partial_definitions(struct mir_function *function) {
  FREED struct usage *all = find_usage(function);
  FOR_MIR_CODE(instruction, function) {
    bool is_filler = mir_opcode_is_implicit_def(instruction->opcode);
    FOR_ITEMS(operand, instruction->operands) {
      if (!mir_is_virtual(operand->reg))
        continue;
      struct usage *usage = &all[operand->reg->index];
      struct mir_instruction *filler = usage->block == instruction_block ? usage->filler : NULL;
      bool is_partial = mir_defines(operand) && mir_reads(operand);
      if (is_partial && instruction->fate == MIR_NEW && (filler || !usage->is_read_in_part)) {
        instruction->fate = MIR_REMOVED;
        continue;
      }
      if (is_partial && filler && filler->fate == MIR_NEW && !usage->is_read_in_part &&
          !reads_whole(instruction, operand->reg)) {
        filler->fate = MIR_REMOVED;
        operand->flags |= MIR_UNDEF;
      }
      usage->filler = is_filler && mir_defines(operand) && !operand->text ? instruction : NULL;
      usage->block = instruction_block;
    }
  }
}

static void prune_unread(struct mir_function *function) {
  mir_mark_reads(function);
  FOR_MIR_BLOCKS(block, function) {
    FOR_ITEMS(livein, block->liveins)
      livein->is_gone = livein->was_read && !livein->is_read;
    FOR_ITEMS(instruction, block->code) {
      const struct mir_operand *result = instruction->operands.items;
      if (mir_opcode_is_implicit_def(instruction->opcode) && instruction->operands.count == 1 &&
          !result->is_read && (result->was_read || instruction->fate == MIR_NEW))
        instruction->fate = MIR_REMOVED;
    }
  }
}

static void add_livein(struct mir_block *block, struct mir_register *reg) {
  FOR_ITEMS(livein, block->liveins)
    if (livein->reg == reg)
      return;
  ARRAY_PUSH(block->liveins, (struct mir_livein){reg, "", .is_read = true, .was_read = true});
}

// A physical register that the entry block has not touched yet may as well come from the caller.
static void turn_into_liveins(const struct mir_function *function, struct mir_block *entry) {
  FREED bool *is_touched = xcalloc(function->registers.count + 1, sizeof *is_touched);
  FREED_ITEMS ARRAY(const struct mir_register *) touched = {0};
  FOR_ITEMS(instruction, entry->code) {
    FOR_ITEMS(operand, instruction->operands) {
      if (!operand->reg || mir_is_virtual(operand->reg) || is_touched[operand->reg->index])
        continue;
      bool may_come_in = instruction->fate == MIR_NEW && !entry->predecessors.count;
      for (size_t i = 0; may_come_in && i < touched.count; i++)
        may_come_in = !mir_registers_overlap(touched.items[i], operand->reg);
      if (may_come_in) {
        add_livein(entry, operand->reg);
        instruction->fate = MIR_REMOVED;
      } else {
        is_touched[operand->reg->index] = true;
        ARRAY_PUSH(touched, operand->reg);
      }
    }
  }
}

void mir_prune_fillers(struct mir_function *function) {
  prune_readers(function);
  sweep(function);
  prune_partial_definitions(function);
  sweep(function);
  prune_unread(function);
  sweep(function);
  if (function->blocks.count)
    turn_into_liveins(function, function->blocks.items[0]);
  sweep(function);
}
