// Gives MIR regular names: registers, blocks and symbols are numbered in order. If there is an IR
// section, the pass over plain IR renames the functions; otherwise this pass does.
#include "format/mir/passes.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// A site's `variant` is one of these, and says what the site renames.
enum { REGISTERS, BLOCKS, BLOCK_NAMES, FUNCTION, SYMBOL };

typedef ARRAY(struct mir_register *) register_order;

// Returns the virtual registers in the order of their first mention, which is also how llc numbers
// them.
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

// Registers cannot be renumbered while a YAML key refers to them by number.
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
  // Blocks cannot be renumbered while a YAML key, such as a jump table, refers to them by number.
  if (!is_regular && !mir_keys_mention(function, "%bb.") && !mir_keys_mention(function, "bb:"))
    ADD_MIR_SITE(sites, function, .variant = BLOCKS);
}

// Returns where the name starts in `<mcsymbol NAME>` or `&NAME`, or NULL for any other operand. The
// first operand of an inline assembly looks like such a symbol.
static const char *symbol_in(const struct mir_instruction *instruction,
                             const struct mir_operand *operand) {
  if (operand->reg || operand->block || starts_with(instruction->opcode, "INLINEASM"))
    return NULL;
  const char *label = strstr(operand->text, "<mcsymbol "), *external = strchr(operand->text, '&');
  return label ? label + strlen("<mcsymbol ") : external ? external + 1 : NULL;
}

static char *copy_symbol(const char *name) {
  return *name == '"' ? token_copy(token_at(name)) : xstrndup(name, strcspn(name, "> "));
}

static bool is_regular_symbol(const char *name) {
  const char *number = after_prefix(name, "sym");
  return number && !number[strspn(number, "0123456789")];
}

// The symbols of a module are numbered in the order of their first mention. A number that another
// symbol already has is passed over, or the two would become one.
static void list_symbols(struct mir_module *module, struct mir_sites *sites) {
  FREED_BY(list_free) struct list seen = {0};
  size_t first_site = sites->count, number = 0;
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      FOR_ITEMS(operand, instruction->operands) {
        const char *start = function->is_gone ? NULL : symbol_in(instruction, operand);
        if (!start || !list_adopt_once(&seen, copy_symbol(start)))
          continue;
        char *name = mir_adopt_string(module, copy_symbol(start));
        if (!is_regular_symbol(name))
          ADD_MIR_SITE(sites, function, .label = name, .variant = SYMBOL);
      }
    }
  }
  for (size_t i = first_site; i < sites->count; i++) {
    struct mir_site *site = &sites->items[i];
    do
      site->replacement = mir_adopt_string(module, xformat("sym%zu", number++));
    while (list_contains(&seen, site->replacement));
  }
}

static void rename_symbol(struct mir_module *module, const struct mir_site *site) {
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_MIR_CODE(instruction, function) {
      FOR_ITEMS(operand, instruction->operands) {
        const char *start = symbol_in(instruction, operand);
        FREED char *name = start ? copy_symbol(start) : NULL;
        if (name && strcmp(name, site->label) == 0)
          operand->text = mir_adopt_string(module, xformat("%.*s%s%s", (int)(start - operand->text),
                                                           operand->text, site->replacement,
                                                           start + strlen(name)));
      }
    }
  }
}

void mir_list_names(struct mir_edit *edit, struct mir_sites *sites) {
  size_t count = 0;
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    if (function->is_gone)
      continue;
    list_registers(function, sites);
    list_blocks(function, sites);
    char *regular =
        mir_adopt_string(&edit->module, count ? xformat("func%zu", count) : xstrdup("func"));
    count++;
    if (!edit->module.ir.data && strcmp(function->name, regular) != 0)
      ADD_MIR_SITE(sites, function, .label = function->name, .replacement = regular,
                   .variant = FUNCTION);
  }
  list_symbols(&edit->module, sites);
}

void mir_rename(struct mir_edit *edit, const struct mir_site *site) {
  FREED_ITEMS register_order order = order_registers(site->function);
  for (size_t i = 0; site->variant == REGISTERS && i < order.count; i++)
    order.items[i]->name = mir_adopt_string(&edit->module, xformat("%%%zu", i));
  FOR_MIR_BLOCKS(block, site->function) {
    block->number = site->variant == BLOCKS ? block->index : block->number;
    block->ir_name = site->variant == BLOCK_NAMES ? "" : block->ir_name;
  }
  if (site->variant == SYMBOL)
    rename_symbol(&edit->module, site);
  if (site->variant == FUNCTION) {
    site->function->name = site->replacement;
    site->function->escaped_name = NULL;
  }
}
