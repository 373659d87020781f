// Adds and prunes fillers, which stand in for removed instructions. An IMPLICIT_DEF replaces a
// removed definition, and an S_NOP with implicit operands (a "reader") replaces a removed use. The
// repair first adds every filler that might be needed, and then prunes the needless ones.
#include "format/mir/liveness.h"
#include "format/mir/repair.h"
#include "format/mir/text.h"

#include <string.h>

static bool reads_whole(const struct mir_instruction *instruction, const struct mir_register *reg) {
  FOR_ITEMS(operand, instruction->operands)
    if (operand->reg == reg && mir_reads(operand) && !operand->text)
      return true;
  return false;
}

// Whether the code so far in the block defines the register. Only the last 64 instructions are
// scanned, to stay linear.
static bool is_defined_above(const struct mir_block *block, const struct mir_register *reg) {
  enum { MAX_DISTANCE = 64 };
  for (size_t i = block->code.count; i-- && block->code.count - i <= MAX_DISTANCE;)
    FOR_ITEMS(operand, block->code.items[i].operands)
      if (operand->reg == reg && mir_defines(operand))
        return true;
  return false;
}

// Appends an S_NOP that reads the virtual registers that a removed instruction has read.
static void add_reader(const struct mir_instruction *removed, struct mir_block *block) {
  struct mir_instruction reader = {
      .flags = "", .opcode = "S_NOP", .is_bundled = removed->is_bundled, .fate = MIR_NEW};
  ARRAY_PUSH(reader.operands, (struct mir_operand){.text = "0"});
  FOR_ITEMS(operand, removed->operands)
    if (mir_is_virtual(operand->reg) && mir_reads(operand) && !mir_defines(operand))
      ARRAY_PUSH(reader.operands,
                 (struct mir_operand){operand->reg, .text = operand->text, .flags = MIR_IMPLICIT});
  ARRAY_PUSH(block->code, reader);
}

// Appends an IMPLICIT_DEF for each register that a removed instruction has defined. A register that
// was only updated keeps its earlier value instead. The first definition of a subregister is
// replaced with a definition of the whole register.
static void add_definitions(const struct mir_instruction *removed, struct mir_block *block) {
  FOR_ITEMS(operand, removed->operands) {
    if (!mir_defines(operand) || mir_register_is_reserved(operand->reg) ||
        (mir_is_virtual(operand->reg) && reads_whole(removed, operand->reg) &&
         is_defined_above(block, operand->reg)))
      continue;
    struct mir_instruction definition = {.flags = "",
                                         .opcode =
                                             operand->reg->type ? "G_IMPLICIT_DEF" : "IMPLICIT_DEF",
                                         .is_bundled = removed->is_bundled,
                                         .fate = MIR_NEW};
    ARRAY_PUSH(definition.operands,
               (struct mir_operand){operand->reg, .text = mir_reads(operand) ? operand->text : NULL,
                                    .flags = MIR_RESULT});
    ARRAY_PUSH(block->code, definition);
  }
}

// Sorts a block so that its fillers stand below the phis and above the terminators.
static void order_code(struct mir_block *block) {
  enum { PHIS, BODY, TERMINATORS, PARTS };
  struct mir_block ordered = {0};
  for (int part = PHIS; part < PARTS; part++) {
    bool has_ended = false;
    FOR_ITEMS(instruction, block->code) {
      has_ended |= !instruction->is_bundled && mir_is_terminator(instruction);
      int its_part = mir_opcode_is_phi(instruction->opcode)      ? PHIS
                     : has_ended && instruction->fate != MIR_NEW ? TERMINATORS
                                                                 : BODY;
      if (its_part == part)
        ARRAY_PUSH(ordered.code, *instruction);
    }
  }
  free(block->code.items);
  block->code = ordered.code;
}

// Rebuilds each block with fillers in the place of its removed instructions.
void mir_add_fillers(struct mir_function *function) {
  FOR_MIR_BLOCKS(block, function) {
    struct mir_block old = {.code = block->code};
    block->code = (__typeof__(block->code)){0};
    FOR_ITEMS(instruction, old.code) {
      if (instruction->fate == MIR_STAYS || instruction->fate == MIR_NEW) {
        ARRAY_PUSH(block->code, *instruction);
        continue;
      }
      // A phi gets no reader, as its values need not be available in its own block.
      if (instruction->fate == MIR_CUT && !mir_opcode_is_phi(instruction->opcode))
        add_reader(instruction, block);
      add_definitions(instruction, block);
      free(instruction->operands.items);
    }
    free(old.code.items);
    order_code(block);
  }
}

// This says how a function uses one register. A real definition is any but an IMPLICIT_DEF, and
// `is_read` ignores the reads of new fillers.
struct usage {
  bool has_real_definition, is_read, is_read_in_part;
  // If the last instruction to name the register is an IMPLICIT_DEF of all of it, this is that
  // instruction, and `block` is its block.
  struct mir_instruction *filler;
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

// Deletes the instructions, operands and liveins that are marked for removal.
static void delete_marked(struct mir_function *function) {
  mir_compact(function);
  FOR_MIR_BLOCKS(block, function) {
    FOR_ITEMS(instruction, block->code)
      if (instruction->fate == MIR_REMOVED)
        free(instruction->operands.items);
    ARRAY_KEEP(instruction, block->code, instruction->fate != MIR_REMOVED);
  }
}

// Drops an operand of a new S_NOP if something else reads the register, or if only IMPLICIT_DEFs
// define it. An S_NOP that is left without a register is dropped too.
static void prune_readers(struct mir_function *function) {
  FREED struct usage *all = find_usage(function);
  FOR_MIR_CODE(instruction, function) {
    if (instruction->fate != MIR_NEW || strcmp(instruction->opcode, "S_NOP") != 0)
      continue;
    // The S_NOP counts as removed until one of its registers turns out to need it.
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

// Drops the IMPLICIT_DEF of a subregister if nothing reads a part of the register, or if the whole
// register has just had an IMPLICIT_DEF. Where possible, an `undef` flag on a subregister's
// definition replaces the IMPLICIT_DEF of the whole register before it.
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

// Drops the IMPLICIT_DEFs and liveins that the edit has left unread.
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
  ARRAY_PUSH(block->liveins,
             (struct mir_livein){.reg = reg, .lanes = "", .is_read = true, .was_read = true});
}

// Turns new IMPLICIT_DEFs in the entry block into liveins. A physical register that the block has
// not touched yet may as well come from the caller.
static void turn_into_liveins(const struct mir_function *function, struct mir_block *entry) {
  FREED bool *is_touched = xcalloc(function->registers.count + 1, sizeof *is_touched);
  FREED_ITEMS ARRAY(const struct mir_register *) touched = {0};
  FOR_ITEMS(instruction, entry->code) {
    FOR_ITEMS(operand, instruction->operands) {
      if (!operand->reg || mir_is_virtual(operand->reg) || is_touched[operand->reg->index])
        continue;
      bool can_be_livein = instruction->fate == MIR_NEW && !entry->predecessors.count;
      for (size_t i = 0; can_be_livein && i < touched.count; i++)
        can_be_livein = !mir_registers_overlap(touched.items[i], operand->reg);
      if (can_be_livein) {
        add_livein(entry, operand->reg);
        instruction->fate = MIR_REMOVED;
      } else {
        is_touched[operand->reg->index] = true;
        ARRAY_PUSH(touched, operand->reg);
      }
    }
  }
}

// Each step must see the code without what the step before has removed.
void mir_prune_fillers(struct mir_function *function) {
  prune_readers(function);
  delete_marked(function);
  prune_partial_definitions(function);
  delete_marked(function);
  prune_unread(function);
  delete_marked(function);
  if (function->blocks.count)
    turn_into_liveins(function, function->blocks.items[0]);
  delete_marked(function);
}
