// Regular names for MIR: registers and blocks are numbered in order. The IR section names the
// functions, where there is one.
#include "domain/mir/passes.h"

#include <ctype.h>
#include <string.h>

enum { REGISTERS, BLOCKS, BLOCK_NAMES, FUNCTION };

typedef ARRAY(struct mir_register *) register_order;

// That of their first mention, in which llc numbers them too.
static register_order order_registers(const struct mir_function *function) {
  register_order order = {0};
  FREED bool *is_seen = xcalloc(function->registers.count + 1, sizeof *is_seen);
  FOR_MIR_CODE(instruction, function) {
    FOR_ITEMS(operand, instruction->operands) {
      if (mir_is_virtual(operand->reg) && !is_seen[operand->reg->index]) {
        is_seen[operand->reg->index] = true;
        ARRAY_PUSH(order, operand->reg);
      }
    }
  }
  return order;
}

static bool is_numbered(const struct mir_register *reg) {
  return isdigit((unsigned char)reg->name[1]);
}

// The keys may hold on to the numbers.
static bool may_renumber(const struct mir_function *function) {
  return !mir_find_key(function, "registers:") && !mir_keys_mention(function, "reg: '%");
}

static void list_registers(struct mir_function *function, struct mir_sites *sites) {
  FREED_ITEMS register_order order = order_registers(function);
  bool is_regular = true;
  for (size_t i = 0; i < order.count; i++) {
    const struct mir_register *reg = order.items[i];
    is_regular &= is_numbered(reg) && strtoul(reg->name + 1, NULL, 10) == i;
  }
  if (!is_regular && may_renumber(function))
    ADD_MIR_SITE(sites, function, .variant = REGISTERS);
}

static void list_blocks(struct mir_function *function, struct mir_sites *sites) {
  bool is_regular = true, has_names = false;
  FOR_MIR_BLOCKS(block, function) {
    is_regular &= block->number == block->index;
    has_names |= *block->ir_name != '\0';
  }
  if (has_names)
    ADD_MIR_SITE(sites, function, .variant = BLOCK_NAMES);
  if (!is_regular && !mir_keys_mention(function, "%bb.") && !mir_keys_mention(function, "bb:"))
    ADD_MIR_SITE(sites, function, .variant = BLOCKS);
}

void mir_list_names(struct mir_edit *edit, struct mir_sites *sites) {
  size_t count = 0;
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    if (function->is_gone)
      continue;
    list_registers(function, sites);
    list_blocks(function, sites);
    char *regular = mir_keep(&edit->module, count ? xformat("func%zu", count) : xstrdup("func"));
    count++;
    if (!edit->module.ir.data && strcmp(function->name, regular) != 0)
      ADD_MIR_SITE(sites, function, .label = function->name, .replacement = regular,
                   .variant = FUNCTION);
  }
}

void mir_rename(struct mir_edit *edit, const struct mir_site *site) {
  FREED_ITEMS register_order order = order_registers(site->function);
  for (size_t i = 0; site->variant == REGISTERS && i < order.count; i++)
    order.items[i]->name = mir_keep(&edit->module, xformat("%%%zu", i));
  FOR_MIR_BLOCKS(block, site->function) {
    block->number = site->variant == BLOCKS ? block->index : block->number;
    block->ir_name = site->variant == BLOCK_NAMES ? "" : block->ir_name;
  }
  if (site->variant == FUNCTION)
    site->function->name = site->replacement;
}
