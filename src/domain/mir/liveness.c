#include "domain/mir/liveness.h"

#include "syntax/mir_text.h"

#include <ctype.h>
#include <string.h>

// Physical registers are followed along the control flow, in units of 32 bits. A virtual one counts
// as live at the end of every block, if any block reads it before it defines it; that takes linear
// time, where sets for each block would not.
enum { MAX_UNITS = 2048, WORD_BITS = 64, UNIT_WORDS = MAX_UNITS / WORD_BITS };

struct units {
  uint64_t bits[UNIT_WORDS];
};

struct register_state {
  struct units *units; // of a physical one
  bool is_exposed, is_live;
  size_t visit; // the walk of a block that `is_live` is of
};

struct liveness {
  struct register_state *registers;
  struct units *live_in; // of each block
  size_t visit;
};

// $vgpr0_vgpr1 has two units and $vcc as well; $vgpr0_lo16 is a part of one.
static struct list unit_names(const struct mir_register *reg) {
  static const char *const pairs[] = {"$vcc", "$exec", "$flat_scr"};
  struct list names = list_split(reg->name + 1, "_");
  bool is_tuple = names.count;
  for (size_t i = names.count; i--;) {
    is_tuple &= isdigit((unsigned char)names.items[i][strlen(names.items[i]) - 1]) != 0;
    if (i && (strcmp(names.items[i], "lo16") == 0 || strcmp(names.items[i], "hi16") == 0))
      list_remove(&names, i);
  }
  if (is_tuple)
    return names;
  list_free(&names);
  bool is_pair = MATCHES_ANY(pairs, reg->name);
  list_adopt(&names, xformat("%s%s", reg->name + 1, is_pair ? "_lo" : ""));
  if (is_pair)
    list_adopt(&names, xformat("%s_hi", reg->name + 1));
  return names;
}

bool mir_registers_overlap(const struct mir_register *one, const struct mir_register *other) {
  FREED_BY(list_free) struct list ones = unit_names(one), others = unit_names(other);
  FOR_ITEMS(name, ones)
    if (list_contains(&others, *name))
      return true;
  return false;
}

bool mir_register_is_ambient(const struct mir_register *reg) {
  static const char *const reserved[] = {"$exec*",  "$mode",  "$noreg", "$flat_scr*",
                                         "$*null*", "$src_*", "$*_reg"};
  return MATCHES_ANY(reserved, reg->name);
}

static void number_units(const struct mir_function *function, struct register_state *states) {
  FREED_BY(map_free) struct map numbers = {0};
  FOR_ITEMS(reg, function->registers) {
    struct register_state *state = &states[(*reg)->index];
    if (mir_is_virtual(*reg))
      continue;
    struct units *units = state->units = xcalloc(1, sizeof *units);
    FREED_BY(list_free) struct list names = unit_names(*reg);
    FOR_ITEMS(name, names) {
      uintptr_t key = hash_string(*name) | 1;
      if (!map_get_word(&numbers, key))
        map_put_word(&numbers, key, numbers.count + 1);
      size_t unit = map_get_word(&numbers, key) % MAX_UNITS;
      units->bits[unit / WORD_BITS] |= (uint64_t)1 << unit % WORD_BITS;
    }
  }
}

static bool units_meet(const struct units *one, const struct units *other) {
  for (size_t i = 0; i < UNIT_WORDS; i++)
    if (one->bits[i] & other->bits[i])
      return true;
  return false;
}

static void units_add(struct units *units, const struct units *more) {
  for (size_t i = 0; i < UNIT_WORDS; i++)
    units->bits[i] |= more->bits[i];
}

static void find_exposed(const struct mir_block *block, struct liveness *liveness) {
  size_t defined_here = ++liveness->visit;
  FOR_ITEMS(instruction, block->code) {
    FOR_ITEMS(operand, instruction->operands) {
      if (!mir_reads(operand))
        continue;
      struct register_state *state = &liveness->registers[operand->reg->index];
      state->is_exposed |= state->visit != defined_here || mir_opcode_is_phi(instruction->opcode);
    }
    FOR_ITEMS(operand, instruction->operands)
      if (mir_defines(operand))
        liveness->registers[operand->reg->index].visit = defined_here;
  }
}

static void step_back(struct liveness *liveness, struct mir_instruction *instruction,
                      struct units *live) {
  FOR_ITEMS(operand, instruction->operands) {
    if (!mir_defines(operand))
      continue;
    const struct register_state *state = &liveness->registers[operand->reg->index];
    operand->is_read = state->units                      ? units_meet(state->units, live)
                       : state->visit == liveness->visit ? state->is_live
                                                         : state->is_exposed;
  }
  for (int takes_reads = 0; takes_reads < 2; takes_reads++) {
    FOR_ITEMS(operand, instruction->operands) {
      if (takes_reads ? !mir_reads(operand) : !mir_defines(operand))
        continue;
      struct register_state *state = &liveness->registers[operand->reg->index];
      state->visit = liveness->visit;
      state->is_live = takes_reads;
      if (state->units && takes_reads)
        units_add(live, state->units);
      for (size_t i = 0; state->units && !takes_reads && !ends_with(operand->reg->name, "i16") &&
                         !ends_with(operand->reg->name, "o16") && i < UNIT_WORDS;
           i++)
        live->bits[i] &= ~state->units->bits[i];
    }
  }
}

// Whether more is live at its start than was known.
static bool walk_block(struct liveness *liveness, const struct mir_block *block) {
  struct units live = {0};
  liveness->visit++;
  FOR_ITEMS(edge, block->successors) {
    units_add(&live, &liveness->live_in[edge->block->index]);
    // One that nothing has ever read is there for a reason of its own.
    FOR_ITEMS(livein, edge->block->liveins)
      if (!livein->was_read && liveness->registers[livein->reg->index].units)
        units_add(&live, liveness->registers[livein->reg->index].units);
  }
  for (size_t i = block->code.count; i--;)
    step_back(liveness, &block->code.items[i], &live);
  bool has_grown = memcmp(&live, &liveness->live_in[block->index], sizeof live) != 0;
  liveness->live_in[block->index] = live;
  return has_grown;
}

void mir_mark_reads(const struct mir_function *function) {
  FREED struct register_state *states = xcalloc(function->registers.count + 1, sizeof *states);
  FREED struct units *live_in = xcalloc(function->blocks.count + 1, sizeof *live_in);
  struct liveness liveness = {states, live_in, 0};
  number_units(function, states);
  FOR_MIR_BLOCKS(block, function)
    find_exposed(block, &liveness);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = function->blocks.count; i--;)
      has_grown |= walk_block(&liveness, function->blocks.items[i]);
  }
  FOR_MIR_BLOCKS(block, function)
    FOR_ITEMS(livein, block->liveins)
      livein->is_read = !states[livein->reg->index].units ||
                        units_meet(states[livein->reg->index].units, &live_in[block->index]);
  for (size_t i = 0; i < function->registers.count; i++)
    free(states[i].units);
}
