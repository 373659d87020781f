#include "format/text_ir/repair.h"

#include "format/text_ir/control_flow.h"
#include "format/text_ir/layout.h"
#include "protocol/guards.h"

#include <string.h>

static void edit_functions(struct text *module,
                           void (*edit)(const struct line *function, const struct map *addressed,
                                        struct splices *splices),
                           const struct map *addressed) {
  FREED_BY(outline_free) struct outline outline = outline_read(module->data);
  struct splices splices = {0};
  FOR_DEFINITIONS(function, &outline)
    edit(function, addressed, &splices);
  splices_apply(&splices, module->data, module);
}

// A hole is a value that a function uses but that an edit has left undefined. This structure holds
// the state for filling the holes of one function.
struct holes {
  const struct outline *outline;
  const struct line *function;
  const char *attribute; // Each new parameter gets this attribute.
  struct map defined;
  struct text parameters;
  struct splices *splices;
  bool has_fixed_type; // The function must not gain parameters.
};

// Makes an undefined operand a new parameter, or zero if the function must keep its parameters.
// Returns false if that zero would be a null pointer, which could expose another bug.
static bool fill_hole(struct holes *holes, const struct operand *use) {
  struct token name = use->value, type = use->type;
  if (holes->has_fixed_type) {
    splices_add(holes->splices, name.begin, name.end, xstrdup("zeroinitializer"));
    return !memmem(type.begin, token_length(type), "ptr", strlen("ptr"));
  }
  // A removed global becomes a parameter of the same name. A comma that is left at the start of the
  // list is dropped by the layout.
  if (*name.begin == '@')
    splices_add(holes->splices, name.begin, name.begin + 1, xstrdup("%"));
  if (!map_get_word(&holes->defined, name_key(name)))
    text_format(&holes->parameters, ", %.*s %s%%%.*s", (int)token_length(type), type.begin,
                holes->attribute, (int)token_length(name) - 1, name.begin + 1);
  map_put_word(&holes->defined, name_key(name), true);
  return true;
}

static bool is_defined(const struct holes *holes, struct token name) {
  // LLVM declares an intrinsic by itself.
  return *name.begin == '@'
             ? outline_find(holes->outline, name) || starts_with(name.begin, "@llvm.")
             : map_get_word(&holes->defined, name_key(name)) != 0;
}

// Gives a value to every name that the function uses and nothing defines. Returns false if
// fill_hole() does.
static bool fill_holes_of(const struct outline *outline, const struct line *function,
                          unsigned guards, struct splices *splices) {
  // Outside a kernel, an argument is uniform only if it is `inreg`.
  bool needs_inreg = guards & GUARD_UNIFORMITY && !line_defines_kernel(function);
  // A new parameter would not match the function's calls, or would change how a kernel is launched.
  bool has_fixed_type = outline_is_used(outline, function) ||
                        (guards & GUARD_PARAMETERS && line_defines_kernel(function));
  struct holes holes = {.outline = outline,
                        .function = function,
                        .attribute = needs_inreg ? "inreg " : "",
                        .splices = splices,
                        .has_fixed_type = has_fixed_type};
  FREED_ITEMS struct parameters parameters = line_parameters(function);
  for (size_t i = 0; i < parameters.count; i++)
    if (parameters.items[i].name.kind == TOKEN_NAME)
      map_put_word(&holes.defined, name_key(parameters.items[i].name), true);
  FOR_BODY(line, function)
    if (line->name.kind != TOKEN_END)
      map_put_word(&holes.defined, name_key(line->name), true);
  bool ok = true;
  FOR_BODY(line, function) {
    FREED_ITEMS struct operands operands = outline_operands(outline, line);
    FOR_ITEMS(use, operands) {
      if (use->value.kind != TOKEN_NAME || is_defined(&holes, use->value))
        continue;
      // A debug record is not worth a parameter, so it goes with its value.
      if (line->kind == LINE_RECORD)
        splices_add(splices, line->begin, line->end, NULL);
      else
        ok &= fill_hole(&holes, use);
    }
  }
  if (holes.parameters.length)
    splices_add(splices, parameters.close.begin, parameters.close.begin,
                text_take(&holes.parameters));
  map_free(&holes.defined);
  return ok;
}

static bool fill_holes(struct text *module, unsigned guards) {
  FREED_BY(outline_free) struct outline outline = outline_read(module->data);
  struct splices splices = {0};
  bool ok = true;
  FOR_DEFINITIONS(function, &outline)
    ok &= fill_holes_of(&outline, function, guards, &splices);
  splices_apply(&splices, module->data, module);
  return ok;
}

// Whether a line is kept only for as long as something uses it.
static bool is_dropped_if_unused(const struct line *line) {
  return line->kind == LINE_DECLARATION || line->kind == LINE_ATTRIBUTES ||
         line->kind == LINE_NODE || line->kind == LINE_TYPE || line->kind == LINE_COMDAT;
}

// LLVM refuses a group without attributes.
static bool is_empty_group(const struct line *line) {
  return line->kind == LINE_ATTRIBUTES && token_is(token_after(line_find(line->begin, " { ")), "}");
}

// Returns the top-level line that a token refers to, or NULL. A bare `comdat` refers to the comdat
// that has the same name as the line's symbol.
static const struct line *mentioned_by(const struct outline *outline, const struct line *line,
                                       struct token token) {
  if (token_is(token, "comdat") && line->name.kind == TOKEN_NAME) {
    FREED char *name = xformat("$%.*s", (int)token_length(line->name) - 1, line->name.begin + 1);
    return outline_find(outline, token_at(name));
  }
  return token.kind == TOKEN_NAME || token.kind == TOKEN_METADATA ? outline_find(outline, token)
                                                                  : NULL;
}

// Removes the declarations, attribute groups, metadata, types and comdats that neither the other
// lines nor `outside` reach. `kept` is the worklist of lines whose references are followed.
static void drop_unused(struct text *module, const char *outside) {
  FREED_BY(outline_free) struct outline outline = outline_read(module->data);
  FREED_BY(map_free) struct map is_used = {0};
  FREED_ITEMS ARRAY(const struct line *) kept = {0};
  struct splices splices = {0};
  FOR_OUTLINE(line, &outline)
    if (!is_dropped_if_unused(line))
      ARRAY_PUSH(kept, line);
  for (const char *at = outside; (at = strpbrk(at, "@!")); at++) {
    const struct line *used = outline_find(&outline, token_at(at));
    if (used && is_dropped_if_unused(used) && !map_get(&is_used, used)) {
      map_put(&is_used, used, true);
      ARRAY_PUSH(kept, used);
    }
  }
  for (size_t i = 0; i < kept.count; i++) {
    FOR_LINE_TOKENS(token, kept.items[i]->begin) {
      const struct line *used = mentioned_by(&outline, kept.items[i], token);
      if (used && is_empty_group(used)) {
        splices_add(&splices, token.begin, token.end, NULL);
      } else if (used && is_dropped_if_unused(used) && !map_get(&is_used, used)) {
        map_put(&is_used, used, true);
        ARRAY_PUSH(kept, used);
      }
    }
  }
  FOR_OUTLINE(line, &outline)
    if (is_dropped_if_unused(line) && !map_get(&is_used, line))
      splices_add(&splices, line->begin, line->end, NULL);
  splices_apply(&splices, module->data, module);
}

static void drop_sole_label(const struct line *function, const struct map *addressed,
                            struct splices *splices) {
  (void)addressed;
  if (function[1].kind == LINE_LABEL && !control_flow_has_several_blocks(function))
    splices_add(splices, function[1].begin, function[1].end, NULL);
}

void drop_sole_labels(struct text *module) {
  edit_functions(module, drop_sole_label, NULL);
}

bool repair_module(struct text *module, unsigned guards, const char *outside) {
  FREED_BY(map_free) struct map addressed = {0};
  control_flow_find_addressed(module->data, &addressed);
  control_flow_find_addressed(outside, &addressed);
  edit_functions(module, control_flow_order, &addressed);
  edit_functions(module, control_flow_repair, &addressed);
  if (!fill_holes(module, guards))
    return false;
  drop_unused(module, outside);
  // Laying the text out again removes the commas and blanks that the edits have left.
  struct text laid_out = layout_module(module->data);
  text_free(module);
  *module = laid_out;
  drop_sole_labels(module);
  return true;
}

void declare_intrinsics(struct text *module) {
  FREED_BY(outline_free) struct outline outline = outline_read(module->data);
  FREED_BY(map_free) struct map is_declared = {0};
  FREED_BY(text_free) struct text declarations = {0};
  FOR_OUTLINE(line, &outline) {
    if (line->kind != LINE_INSTRUCTION || !token_is(line_opcode(line), "call"))
      continue;
    FREED_ITEMS struct operands operands = outline_operands(&outline, line);
    // A call's first operand is its callee, and the others are its arguments.
    struct token callee = operands.count ? operands.items->value : line->name,
                 result = type_find(line_opcode(line));
    if (!starts_with(callee.begin, "@llvm.") || outline_find(&outline, callee) ||
        map_get_word(&is_declared, name_key(callee)))
      continue;
    map_put_word(&is_declared, name_key(callee), true);
    text_format(&declarations, "declare %.*s %.*s(", (int)token_length(result), result.begin,
                (int)token_length(callee), callee.begin);
    for (size_t i = 1; i < operands.count; i++)
      text_format(&declarations, "%s%.*s", i > 1 ? ", " : "",
                  (int)token_length(operands.items[i].type), operands.items[i].type.begin);
    text_add(&declarations, ")\n");
  }
  text_append(module, declarations.data, declarations.length);
}
