#include "format/mir/liveness.h"

#include "format/mir/text.h"

#include <ctype.h>
#include <string.h>

// Physical registers are tracked along the control flow, in register units of 32 bits. A virtual
// register counts as live at the end of every block if any block reads it before defining it. That
// approximation takes linear time, which a live set for each block would not.
enum { MAX_UNITS = 2048, WORD_BITS = 64, UNIT_WORDS = MAX_UNITS / WORD_BITS };

struct units {
  uint64_t bits[UNIT_WORDS];
};

struct register_state {
  struct units *units; // These are a physical register's units. A virtual register has NULL.
  bool is_exposed;     // Some block reads the register before defining it, or a phi reads it.
  bool is_live;
  size_t visit; // `is_live` is valid only during the walk of a block that has this number.
};

struct liveness {
  struct register_state *registers;
  struct units *live_in; // This holds the units that are live at the start of each block.
  size_t visit;
};

// Returns the names of a physical register's units. $vgpr0_vgpr1 and $vcc each have two units, and
// $vgpr0_lo16 is a part of one unit.
static struct list unit_names(const struct mir_register *reg) {
  static const char *const pairs[] = {"$vcc", "$exec", "$flat_scr"};
  struct list names = list_split(reg->name + 1, "_");
  // The parts of a tuple's name all end in digits, unlike those of a name such as $flat_scr.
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

bool mir_register_is_reserved(const struct mir_register *reg) {
  static const char *const reserved[] = {"$exec*",  "$mode",  "$noreg", "$flat_scr*",
                                         "$*null*", "$src_*", "$*_reg"};
  return MATCHES_ANY(reserved, reg->name);
}

// Numbers the units that the function names, and gives each physical register its set of units.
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

static bool units_overlap(const struct units *one, const struct units *other) {
  for (size_t i = 0; i < UNIT_WORDS; i++)
    if (one->bits[i] & other->bits[i])
      return true;
  return false;
}

static void units_add(struct units *units, const struct units *more) {
  for (size_t i = 0; i < UNIT_WORDS; i++)
    units->bits[i] |= more->bits[i];
}

// Marks the registers that the block reads before it defines them, as their values come from
// another block.
static void find_upward_exposed(const struct mir_block *block, struct liveness *liveness) {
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

// Moves the liveness from below an instruction to above it, and marks which of its definitions are
// read. Defining a 16-bit half of a unit leaves the unit live.
static void step_back(struct liveness *liveness, struct mir_instruction *instruction,
                      struct units *live) {
  FOR_ITEMS(operand, instruction->operands) {
    if (!mir_defines(operand))
      continue;
    const struct register_state *state = &liveness->registers[operand->reg->index];
    operand->is_read = state->units                      ? units_overlap(state->units, live)
                       : state->visit == liveness->visit ? state->is_live
                                                         : state->is_exposed;
  }
  // The definitions end their registers' liveness before the reads start it, so a register that the
  // instruction both reads and defines is live above it.
  for (int handles_reads = 0; handles_reads < 2; handles_reads++) {
    FOR_ITEMS(operand, instruction->operands) {
      if (handles_reads ? !mir_reads(operand) : !mir_defines(operand))
        continue;
      struct register_state *state = &liveness->registers[operand->reg->index];
      state->visit = liveness->visit;
      state->is_live = handles_reads;
      if (state->units && handles_reads)
        units_add(live, state->units);
      for (size_t i = 0; state->units && !handles_reads && !ends_with(operand->reg->name, "i16") &&
                         !ends_with(operand->reg->name, "o16") && i < UNIT_WORDS;
           i++)
        live->bits[i] &= ~state->units->bits[i];
    }
  }
}

// Walks a block backwards. Returns whether the set of units that are live at its start has grown.
static bool walk_block(struct liveness *liveness, const struct mir_block *block) {
  struct units live = {0};
  liveness->visit++;
  FOR_ITEMS(edge, block->successors) {
    units_add(&live, &liveness->live_in[edge->block->index]);
    // A livein that nothing read before the edit is there for another reason, so it stays live.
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
  struct liveness liveness = {.registers = states, .live_in = live_in};
  number_units(function, states);
  FOR_MIR_BLOCKS(block, function)
    find_upward_exposed(block, &liveness);
  // Loops carry liveness backwards, so the walks repeat until nothing changes.
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (size_t i = function->blocks.count; i--;)
      has_grown |= walk_block(&liveness, function->blocks.items[i]);
  }
  FOR_MIR_BLOCKS(block, function)
    FOR_ITEMS(livein, block->liveins)
      livein->is_read = !states[livein->reg->index].units ||
                        units_overlap(states[livein->reg->index].units, &live_in[block->index]);
  for (size_t i = 0; i < function->registers.count; i++)
    free(states[i].units);
}
