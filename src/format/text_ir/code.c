// This file holds the passes over the instructions and blocks of plain IR, which is IR that is
// edited as text.
#include "format/text_ir/control_flow.h"
#include "format/text_ir/passes.h"
#include "syntax/operations.h"

#include <string.h>

void plain_list_cuts(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_INSTRUCTION && !line_is_terminator(line))
      ADD_PLAIN_SITE(sites, line, line->begin, line->end);
}

// Lists the instructions that an analysis can remove to learn which operations a failure needs.
// Each label is the operation without its vector lengths.
void plain_list_operations(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    FREED char *operation = line_is_terminator(line) ? NULL : operation_of(line->begin);
    if (operation)
      ADD_PLAIN_SITE(sites, line, .label = operation_shape(operation));
  }
}

// Returns the type of a global pointer to `type`. Every release reads a typed pointer, except in a
// module that has opaque ones; LLVM 14 reads no other kind by default.
static char *global_pointer_to(const struct plain_module *module, struct token type) {
  return module->outline.has_opaque_pointers
             ? xstrdup("ptr addrspace(1)")
             : xformat("%.*s addrspace(1)*", (int)token_length(type), type.begin);
}

// Removes an instruction, and keeps its operands alive with volatile stores. Otherwise a failure in
// an operand's definition would vanish too, and be blamed on this instruction.
void plain_cut_keeping_inputs(const struct plain_module *module, const struct plain_site *site,
                              struct splices *splices) {
  FREED_ITEMS struct operands operands = outline_operands(&module->outline, site->line);
  struct text uses = {0};
  FOR_ITEMS(use, operands) {
    FREED char *pointer = global_pointer_to(module, use->type);
    // A phi's values need not be available in its own block, and tokens and metadata cannot be
    // stored.
    if (*use->value.begin == '%' && !token_is(line_opcode(site->line), "phi") &&
        !token_in(use->type, " token metadata "))
      text_format(&uses, "  store volatile %.*s %.*s, %s poison\n", (int)token_length(use->type),
                  use->type.begin, (int)token_length(use->value), use->value.begin, pointer);
  }
  splices_add(splices, site->line->begin, site->line->end, text_take(&uses));
}

static struct token return_type(const struct line *function) {
  return type_find(token_after(token_at(function->begin)));
}

// Returns a new name that nothing defines, and that the repair therefore makes an argument. The
// name holds the text's length to differ from the holes of earlier edits at the same place.
static char *hole_at(const struct plain_module *module, const char *place) {
  return xformat("%%hole.%zx.%tx", module->text.length, place - module->text.data);
}

// Returns a `ret` instruction for the function. Its value, if it needs one, becomes an argument.
static char *return_instruction(const struct plain_module *module, const struct line *function) {
  struct token type = return_type(function);
  FREED char *hole = hole_at(module, function->begin);
  return token_is(type, "void")
             ? xstrdup("  ret void\n")
             : xformat("  ret %.*s %s\n", (int)token_length(type), type.begin, hole);
}

void plain_list_flatten(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline)
    if (control_flow_has_several_blocks(function))
      ADD_PLAIN_SITE(sites, function, .weight = (uint32_t)(function->close - function));
}

// Lays a function's blocks end to end by removing their labels, terminators and phis. The function
// then ends in one `ret`, and the repair makes arguments of the phis' results.
void plain_flatten(const struct plain_module *module, const struct plain_site *site,
                   struct splices *splices) {
  FOR_BODY(line, site->line) {
    bool is_last = line + 1 == site->line->close;
    if (is_last && token_is(line_opcode(line), "ret"))
      continue;
    if (line->kind == LINE_LABEL || line_is_terminator(line) || token_is(line_opcode(line), "phi"))
      splices_add(splices, line->begin, line->end,
                  is_last ? return_instruction(module, site->line) : NULL);
  }
}

// Lists a site for each way that a terminator can go, unless it is an unconditional branch already.
void plain_list_branches(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    if (!line_is_terminator(line) || token_is(token_after(line_opcode(line)), "label"))
      continue;
    FOR_SUCCESSORS(label, line)
      ADD_PLAIN_SITE(
          sites, line, line->begin, line->end,
          xformat("  br %.*s\n", (int)(token_after(label).end - label.begin), label.begin));
  }
}

void plain_list_exits(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline)
    FOR_BODY(line, function)
      if (line_is_terminator(line) && !token_is(line_opcode(line), "ret"))
        ADD_PLAIN_SITE(sites, line, line->begin, line->end, return_instruction(module, function));
}

// This table holds the type of each name that a function's instructions use, as only a use spells a
// value's type. The types point into the function's text.
struct use_types {
  struct map number_of; // This maps the key of a name to its index in `types` plus one.
  ARRAY(struct token) types;
};

static struct use_types use_types_of(const struct plain_module *module,
                                     const struct line *function) {
  struct use_types uses = {0};
  FOR_BODY(line, function) {
    FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
    for (size_t i = 0; line->kind == LINE_INSTRUCTION && i < operands.count; i++) {
      if (operands.items[i].value.kind == TOKEN_NAME) {
        ARRAY_PUSH(uses.types, operands.items[i].type);
        map_put_word(&uses.number_of, name_key(operands.items[i].value), uses.types.count);
      }
    }
  }
  return uses;
}

// Returns the type of a line's result, or NULL if the line has no result or the result is unused.
static char *result_type(const struct use_types *uses, const struct line *line) {
  size_t number =
      line->name.kind == TOKEN_NAME ? map_get_word(&uses->number_of, name_key(line->name)) : 0;
  return number && number <= uses->types.count ? token_copy(uses->types.items[number - 1]) : NULL;
}

static void use_types_free(struct use_types *uses) {
  map_free(&uses->number_of);
  free(uses->types.items);
}

// Lists each operand that has the type of its instruction's result, and can therefore replace it. A
// site is the result's name, which plain_substitute() replaces everywhere.
void plain_list_forward(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline) {
    FREED_BY(use_types_free) struct use_types uses = use_types_of(module, function);
    FOR_BODY(line, function) {
      FREED char *type = result_type(&uses, line);
      FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
      // A phi's operands alternate between values and blocks.
      size_t step = token_is(line_opcode(line), "phi") ? 2 : 1;
      for (size_t i = 0; type && i < operands.count; i += step)
        if (*operands.items[i].value.begin == '%' && token_is(operands.items[i].type, type))
          ADD_PLAIN_SITE(sites, line, line->name.begin, line->name.end,
                         .replacement = token_copy(operands.items[i].value), .function = function);
    }
  }
}

// Lists each value that a function could return instead, and one site for returning nothing. A
// site's replacement is the new return type.
void plain_list_returns(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline) {
    // Returning a value makes a kernel an ordinary function, whose arguments are not uniform and
    // whose register budget differs. A function that is used must keep the type that its callers
    // expect.
    bool stays_kernel = module->policy->guards & (GUARD_UNIFORMITY | GUARD_OCCUPANCY) &&
                        line_has(function->begin, " amdgpu_kernel spir_kernel ");
    if (stays_kernel || outline_is_used(&module->outline, function))
      continue;
    FREED_BY(use_types_free) struct use_types uses = use_types_of(module, function);
    FOR_BODY(line, function) {
      // A block does not end among its phis.
      char *type = token_is(line_opcode(line + 1), "phi") ? NULL : result_type(&uses, line);
      if (type)
        ADD_PLAIN_SITE(sites, line, .replacement = type, .function = function);
    }
    if (!token_is(return_type(function), "void"))
      ADD_PLAIN_SITE(sites, NULL, .replacement = xstrdup("void"), .function = function);
  }
}

// Gives the function its new return type. If the site has a line, the block ends after that line
// and returns its result. A kernel cannot return a value, so it becomes an ordinary function.
void plain_return(const struct plain_module *module, const struct plain_site *site,
                  struct splices *splices) {
  const struct line *function = site->function, *last = site->line;
  // Of the words before the name, only a shader's calling convention stays.
  struct token shader = token_at(function->begin);
  while (shader.begin < function->name.begin &&
         (!starts_with(shader.begin, "amdgpu_") || token_is(shader, "amdgpu_kernel")))
    shader = token_after(shader);
  int shader_length = shader.begin < function->name.begin ? (int)token_length(shader) : 0;
  splices_add(splices, function->begin, function->name.begin,
              xformat("define %.*s %s ", shader_length, shader.begin, site->replacement));
  while (last && last + 1 < function->close && !line_is_terminator(last))
    last++;
  if (last)
    splices_add(splices, site->line->end, last->end,
                xformat("  ret %s %.*s\n", site->replacement, (int)token_length(site->line->name),
                        site->line->name.begin));
  // Every other `ret` must have the new type too, so it returns a new argument, or nothing.
  FREED char *hole = hole_at(module, function->begin);
  FOR_BODY(line, function)
    if (line != last && token_is(line_opcode(line), "ret"))
      splices_add(splices, line->begin, line->end,
                  xformat("  ret %s %s\n", site->replacement, last ? hole : ""));
}

bool is_nontrivial_float_literal(struct token token) {
  return token.kind == TOKEN_NUMBER &&
         token.begin + strspn(token.begin, "-0123456789") < token.end &&
         !token_in(token, " 0.000000e+00 1.000000e+00 ");
}

// Replaces floating-point literals with 1.0. Releases spell such literals differently, but they all
// read this spelling.
void plain_list_constants(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    FOR_LINE_TOKENS(token, line->begin)
      if (is_nontrivial_float_literal(token))
        ADD_PLAIN_SITE(sites, line, token.begin, token.end, xstrdup("1.000000e+00"));
}

// Lists the constants that are to become arguments: floating-point literals, undef, poison, null,
// and those of several tokens, such as vectors and constant expressions.
void plain_list_expressions(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind != LINE_INSTRUCTION)
      continue;
    FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
    FOR_ITEMS(use, operands) {
      struct token value = use->value;
      if (is_nontrivial_float_literal(value) || token_at(value.begin).end != value.end ||
          token_in(value, " undef poison null "))
        ADD_PLAIN_SITE(sites, line, value.begin, value.end, hole_at(module, value.begin));
    }
  }
}
