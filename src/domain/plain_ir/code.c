// Passes over the instructions and blocks of plain IR.
#include "domain/plain_ir/control_flow.h"
#include "domain/plain_ir/passes.h"
#include "syntax/operations.h"

#include <string.h>

void plain_list_cuts(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_INSTRUCTION && !line_is_terminator(line))
      ADD_PLAIN_SITE(sites, line, line->begin, line->end);
}

void plain_list_operations(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    FREED char *operation = line_is_terminator(line) ? NULL : operation_of(line->begin);
    if (operation)
      ADD_PLAIN_SITE(sites, line, .label = operation_shape(operation));
  }
}

// What it used stays alive, or its failure would seem to be this instruction's.
void plain_cut_keeping_inputs(const struct plain_module *module, const struct plain_site *site,
                              struct splices *splices) {
  FREED_ITEMS struct operands operands = outline_operands(&module->outline, site->line);
  struct text uses = {0};
  FOR_ITEMS(use, operands)
    if (*use->value.begin == '%' && !token_is(line_opcode(site->line), "phi") &&
        !token_in(use->type, " token metadata "))
      text_format(&uses, "  store volatile %.*s %.*s, ptr addrspace(1) poison\n",
                  (int)token_length(use->type), use->type.begin, (int)token_length(use->value),
                  use->value.begin);
  splices_add(splices, site->line->begin, site->line->end, text_take(&uses));
}

static struct token return_type(const struct line *function) {
  return type_find(token_after(token_at(function->begin)));
}

// A name that nothing defines, and that the repair therefore makes an argument.
static char *hole_at(const struct plain_module *module, const char *place) {
  return xformat("%%hole.%zx.%tx", module->text.length, place - module->text.data);
}

static char *plain_exit(const struct plain_module *module, const struct line *function) {
  struct token type = return_type(function);
  FREED char *hole = hole_at(module, function->begin);
  return token_is(type, "void")
             ? xstrdup("  ret void\n")
             : xformat("  ret %.*s %s\n", (int)token_length(type), type.begin, hole);
}

void plain_list_flatten(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline)
    if (control_flow_has_blocks(function))
      ADD_PLAIN_SITE(sites, function, .weight = (uint32_t)(function->close - function));
}

void plain_flatten(const struct plain_module *module, const struct plain_site *site,
                   struct splices *splices) {
  FOR_BODY(line, site->line) {
    bool is_last = line + 1 == site->line->close;
    if (is_last && token_is(line_opcode(line), "ret"))
      continue;
    if (line->kind == LINE_LABEL || line_is_terminator(line) || token_is(line_opcode(line), "phi"))
      splices_add(splices, line->begin, line->end, is_last ? plain_exit(module, site->line) : NULL);
  }
}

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
        ADD_PLAIN_SITE(sites, line, line->begin, line->end, plain_exit(module, function));
}

// From the key of each name that the function's instructions use to the type that they give it, as
// only a use tells that. The types point into the function's text.
struct use_types {
  struct map number_of; // plus one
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

// NULL for a line that has no result, or whose result is not used.
static char *result_type(const struct use_types *uses, const struct line *line) {
  size_t number =
      line->name.kind == TOKEN_NAME ? map_get_word(&uses->number_of, name_key(line->name)) : 0;
  return number && number <= uses->types.count ? token_copy(uses->types.items[number - 1]) : NULL;
}

static void use_types_free(struct use_types *uses) {
  map_free(&uses->number_of);
  free(uses->types.items);
}

void plain_list_forward(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline) {
    FREED_BY(use_types_free) struct use_types uses = use_types_of(module, function);
    FOR_BODY(line, function) {
      FREED char *type = result_type(&uses, line);
      FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
      // A phi's operands are a value and a block in turn.
      size_t step = token_is(line_opcode(line), "phi") ? 2 : 1;
      for (size_t i = 0; type && i < operands.count; i += step)
        if (*operands.items[i].value.begin == '%' && token_is(operands.items[i].type, type))
          ADD_PLAIN_SITE(sites, line, line->name.begin, line->name.end,
                         token_copy(operands.items[i].value), .function = function);
    }
  }
}

// A site's replacement is the new return type.
void plain_list_returns(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline) {
    bool stays_kernel = module->policy->guards & (GUARD_UNIFORMITY | GUARD_OCCUPANCY) &&
                        line_has(function->begin, " amdgpu_kernel spir_kernel ");
    if (stays_kernel || outline_is_used(&module->outline, function))
      continue;
    FREED_BY(use_types_free) struct use_types uses = use_types_of(module, function);
    FOR_BODY(line, function) {
      char *type = token_is(line_opcode(line + 1), "phi") ? NULL : result_type(&uses, line);
      if (type)
        ADD_PLAIN_SITE(sites, line, .replacement = type, .function = function);
    }
    if (!token_is(return_type(function), "void"))
      ADD_PLAIN_SITE(sites, NULL, .replacement = xstrdup("void"), .function = function);
  }
}

// The site's block ends after its line, if it has one. A kernel can return nothing, so it becomes a
// plain function.
void plain_return(const struct plain_module *module, const struct plain_site *site,
                  struct splices *splices) {
  const struct line *function = site->function, *last = site->line;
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
  FREED char *hole = hole_at(module, function->begin);
  FOR_BODY(line, function)
    if (line != last && token_is(line_opcode(line), "ret"))
      splices_add(splices, line->begin, line->end,
                  xformat("  ret %s %s\n", site->replacement, last ? hole : ""));
}

bool is_floating_literal(struct token token) {
  return token.kind == TOKEN_NUMBER &&
         token.begin + strspn(token.begin, "-0123456789") < token.end &&
         !token_in(token, " 0.000000e+00 1.000000e+00 ");
}

// Releases spell these differently, but all read this one.
void plain_list_constants(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    FOR_LINE_TOKENS(token, line->begin)
      if (is_floating_literal(token))
        ADD_PLAIN_SITE(sites, line, token.begin, token.end, xstrdup("1.000000e+00"));
}

void plain_list_expressions(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind != LINE_INSTRUCTION)
      continue;
    FREED_ITEMS struct operands operands = outline_operands(&module->outline, line);
    FOR_ITEMS(use, operands) {
      struct token value = use->value;
      if (is_floating_literal(value) || token_at(value.begin).end != value.end ||
          token_in(value, " undef poison null "))
        ADD_PLAIN_SITE(sites, line, value.begin, value.end, hole_at(module, value.begin));
    }
  }
}
