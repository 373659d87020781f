// Prints a MIR module, in the compact style of LLVM's own tests.
#include "format/mir/module.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

// A register's class and type are printed at each definition, or at the first use of a register
// that has no definition. `is_described` marks the registers whose uses need neither, and may be
// NULL.
static void print_operand(const struct mir_operand *operand, bool *is_described,
                          struct text *text) {
  const struct mir_register *reg = operand->reg;
  if (operand->block) {
    text_format(text, "%%bb.%lu", operand->block->number);
    return;
  }
  for (size_t i = 0; i < MIR_SPELLED_FLAGS; i++)
    if (operand->flags & 1U << i)
      text_format(text, "%s ", mir_flag_words[i]);
  text_add(text, reg ? reg->name : operand->text);
  if (!reg)
    return;
  if (operand->text)
    text_format(text, ".%s", operand->text);
  if (mir_defines(operand) || (is_described && !is_described[reg->index])) {
    if (reg->register_class)
      text_format(text, ":%s", reg->register_class);
    text_add(text, reg->type && (mir_defines(operand) || !operand->tie) ? reg->type : "");
  }
  text_add(text, operand->tie ? operand->tie : "");
  if (is_described)
    is_described[reg->index] = true;
}

static void print_instruction(const struct mir_instruction *instruction, bool *is_described,
                              struct text *text) {
  size_t results = 0, count = instruction->operands.count;
  text_add(text, instruction->is_bundled ? "      " : "    ");
  for (; results < count && instruction->operands.items[results].flags & MIR_RESULT; results++) {
    text_add(text, results ? ", " : "");
    print_operand(&instruction->operands.items[results], is_described, text);
  }
  text_format(text, "%s%s%s", results ? " = " : "", instruction->flags, instruction->opcode);
  for (size_t i = results; i < count; i++) {
    text_add(text, i > results ? ", " : " ");
    print_operand(&instruction->operands.items[i], is_described, text);
  }
  if (instruction->memory)
    text_format(text, " :: %s", instruction->memory);
}

char *mir_print_instruction(const struct mir_instruction *instruction) {
  struct text text = {0};
  print_instruction(instruction, NULL, &text);
  return text_take(&text);
}

// Whether the `successors:` line can be left out, because llc would infer the same successors in
// some order. A line that the input has spelled out is kept.
static bool successors_are_implied(const struct mir_block *block, struct mir_block *next) {
  struct mir_block guess = {0};
  mir_guess_successors(block, next, &guess);
  bool agrees = !block->spells_successors && guess.successors.count == block->successors.count;
  FOR_ITEMS(edge, guess.successors)
    agrees &= mir_has_successor(block, edge->block);
  free(guess.successors.items);
  return agrees;
}

static void print_block(const struct mir_block *block, struct mir_block *next, bool *is_described,
                        struct text *text) {
  text_format(text, "  bb.%lu%s%s:\n", block->number, block->ir_name, block->attributes);
  size_t header_end = text->length;
  if (!successors_are_implied(block, next)) {
    text_add(text, "    successors:");
    FOR_ITEMS(edge, block->successors)
      text_format(text, "%s%%bb.%lu%s", edge > block->successors.items ? ", " : " ",
                  edge->block->number, edge->probability);
    text_add(text, "\n");
  }
  FOR_ITEMS(livein, block->liveins)
    text_format(text, "%s%s%s",
                livein > block->liveins.items ? ", " : "    liveins: ", livein->reg->name,
                livein->lanes);
  text_add(text, block->liveins.count ? "\n" : "");
  text_add(text, text->length > header_end && block->code.count ? "\n" : "");
  FOR_ITEMS(instruction, block->code) {
    bool is_next_bundled =
        instruction + 1 < block->code.items + block->code.count && instruction[1].is_bundled;
    print_instruction(instruction, is_described, text);
    // A brace opens after the head of a bundle, and closes after its last member.
    text_add(text, is_next_bundled == instruction->is_bundled ? "\n"
                   : is_next_bundled                          ? " {\n"
                                                              : "\n    }\n");
  }
}

static void print_key(const struct mir_key *key, struct text *text) {
  const char *separator = "{ ";
  text_format(text, "%*s%s", (int)key->indent, "", key->head);
  FOR_ITEMS(field, key->fields) {
    if (*field) {
      text_format(text, "%s%s", separator, *field);
      separator = ", ";
    }
  }
  text_add(text, !key->has_fields ? "\n" : *separator == '{' ? "{}\n" : " }\n");
}

// Prints the `name:` key, in quotes if YAML may need them.
static void print_name(const struct mir_function *function, struct text *text) {
  const char *name = function->name;
  if (function->escaped_name) {
    text_format(text, "name: %s\n", function->escaped_name);
    return;
  }
  bool is_plain = isalpha((unsigned char)*name) || *name == '_';
  for (const char *at = name; *at; at++)
    is_plain &= isalnum((unsigned char)*at) || *at == '_' || *at == '.';
  const char *quote = is_plain ? "" : "'";
  text_format(text, "name: %s", quote);
  for (const char *at = name; *at; at++)
    text_add(text, *at == '\'' ? "''" : (char[]){*at, '\0'});
  text_format(text, "%s\n", quote);
}

static void print_function(const struct mir_function *function, struct text *text) {
  // A register that has a definition is described there, even if a use is printed first.
  FREED bool *is_described = xcalloc(function->registers.count + 1, sizeof *is_described);
  FOR_MIR_CODE(instruction, function)
    FOR_ITEMS(operand, instruction->operands)
      if (mir_defines(operand))
        is_described[operand->reg->index] = true;
  text_add(text, "---\n");
  print_name(function, text);
  FOR_ITEMS(key, function->keys)
    if (!key->is_gone)
      print_key(key, text);
  FOR_MIR_BLOCKS(block, function) {
    text_add(text, block->index ? "\n" : "body: |\n");
    print_block(block, block->index + 1 < function->blocks.count ? block_at[1] : NULL, is_described,
                text);
  }
  text_add(text, "...\n");
}

void mir_print_functions(const struct mir_module *module, struct text *text) {
  text_add(text, "");
  FOR_MIR_FUNCTIONS(function, module)
    if (!function->is_gone)
      print_function(function, text);
}

struct text mir_print(const struct mir_module *module) {
  struct text text = {0};
  if (module->ir.data) {
    text_add(&text, "--- |\n");
    FOR_LINES(line, module->ir.data)
      text_format(&text, "%s%.*s\n", *line == '\n' ? "" : "  ", (int)strcspn(line, "\n"), line);
    text_add(&text, "...\n");
  }
  mir_print_functions(module, &text);
  return text;
}
