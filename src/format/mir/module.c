#include "format/mir/module.h"

#include "format/mir/text.h"

#include <string.h>

const char *const mir_flag_words[MIR_SPELLED_FLAGS] = {
    "implicit", "implicit-def", "def",           "internal",  "dead",
    "killed",   "undef",        "early-clobber", "renamable", "debug-use"};

static void free_block(struct mir_block *block) {
  FOR_ITEMS(instruction, block->code)
    free(instruction->operands.items);
  free(block->code.items);
  free(block->successors.items);
  free(block->predecessors.items);
  free(block->liveins.items);
  free(block);
}

void mir_free(struct mir_module *module) {
  FOR_MIR_FUNCTIONS(function, module) {
    FOR_ITEMS(key, function->keys)
      free(key->fields.items);
    FOR_MIR_BLOCKS(block, function)
      free_block(block);
    FOR_ITEMS(block, function->removed_blocks)
      free_block(*block);
    free(function->removed_blocks.items);
    FOR_ITEMS(reg, function->registers)
      free(*reg);
    free(function->keys.items);
    free(function->blocks.items);
    free(function->registers.items);
    map_free(&function->register_by_name);
  }
  free(module->functions.items);
  text_free(&module->ir);
  list_free(&module->strings);
  *module = (struct mir_module){0};
}

char *mir_adopt_string(struct mir_module *module, char *string) {
  list_adopt(&module->strings, string);
  return string;
}

struct mir_register *mir_register_named(struct mir_function *function, const char *name) {
  // The low bit is set because a map's key must not be zero. The map holds each register's index
  // plus one.
  uintptr_t key = hash_string(name) | 1;
  if (!map_get_word(&function->register_by_name, key)) {
    struct mir_register *reg = xcalloc(1, sizeof *reg);
    *reg = (struct mir_register){.name = name, .index = function->registers.count};
    ARRAY_PUSH(function->registers, reg);
    map_put_word(&function->register_by_name, key, function->registers.count);
  }
  return function->registers.items[map_get_word(&function->register_by_name, key) - 1];
}

void mir_compact(struct mir_function *function) {
  FOR_MIR_BLOCKS(block, function) {
    ARRAY_KEEP(livein, block->liveins, !livein->is_gone);
    FOR_ITEMS(instruction, block->code)
      ARRAY_KEEP(operand, instruction->operands, !operand->is_gone);
  }
}

bool mir_is_branch(const struct mir_instruction *instruction) {
  FOR_ITEMS(operand, instruction->operands)
    if (operand->block)
      return !mir_opcode_is_phi(instruction->opcode);
  return false;
}

bool mir_is_terminator(const struct mir_instruction *instruction) {
  const char *opcode = instruction->opcode;
  return mir_is_branch(instruction) || mir_opcode_is_barrier(opcode) ||
         ends_with(opcode, "_term") || ends_with(opcode, "_TERMINATOR");
}

bool mir_has_successor(const struct mir_block *block, const struct mir_block *successor) {
  FOR_ITEMS(edge, block->successors)
    if (edge->block == successor)
      return true;
  return false;
}

bool mir_may_fall_through(const struct mir_block *block) {
  size_t count = block->code.count;
  while (count && starts_with(block->code.items[count - 1].opcode, "DBG_"))
    count--;
  return !count || !mir_opcode_is_barrier(block->code.items[count - 1].opcode);
}

void mir_guess_successors(const struct mir_block *block, struct mir_block *next,
                          struct mir_block *guess) {
  FOR_ITEMS(instruction, block->code)
    FOR_ITEMS(operand, instruction->operands)
      if (operand->block && !mir_opcode_is_phi(instruction->opcode) &&
          !mir_has_successor(guess, operand->block))
        ARRAY_PUSH(guess->successors, (struct mir_edge){operand->block, ""});
  if (next && mir_may_fall_through(block) && !mir_has_successor(guess, next))
    ARRAY_PUSH(guess->successors, (struct mir_edge){next, ""});
}

struct mir_key *mir_find_key(const struct mir_function *function, const char *start) {
  FOR_ITEMS(key, function->keys)
    if (!key->depth && !key->is_gone && starts_with(key->head, start))
      return key;
  return NULL;
}

const char *mir_key_field(const struct mir_key *key, const char *name) {
  FOR_ITEMS(field, key->fields) {
    const char *rest = *field ? after_prefix(*field, name) : NULL;
    if (rest && *rest == ':')
      return rest + 1 + strspn(rest + 1, " ");
  }
  return NULL;
}

bool mir_keys_mention(const struct mir_function *function, const char *part) {
  FOR_ITEMS(key, function->keys) {
    if (!key->is_gone && strstr(key->head, part))
      return true;
    FOR_ITEMS(field, key->fields)
      if (!key->is_gone && *field && strstr(*field, part))
        return true;
  }
  return false;
}
