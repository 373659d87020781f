#include "format/mir/ir_section.h"

#include "format/mir/references.h"
#include "format/text_ir/layout.h"
#include "format/text_ir/repair.h"

#include <ctype.h>
#include <string.h>

static struct plain_module read_section(const struct mir_edit *edit) {
  struct plain_module module = {layout_module(edit->module.ir.data ? edit->module.ir.data : ""),
                                .testcase = edit->testcase, .policy = edit->policy};
  module.outline = outline_read(module.text.data);
  return module;
}

// Returns a global's name in quotes, with the escapes that LLVM prints.
static char *escaped_global(const char *name) {
  struct text text = {0};
  text_add(&text, "@\"");
  for (const unsigned char *at = (const unsigned char *)name; *at; at++)
    text_format(&text,
                *at == '\\'                            ? "\\%c"
                : *at < ' ' || *at > '~' || *at == '"' ? "\\%02X"
                                                       : "%c",
                *at);
  text_add(&text, "\"");
  return text_take(&text);
}

// Returns the IR definition of the machine function that has this name, or NULL.
static const struct line *find_definition(const struct outline *outline, const char *name) {
  FREED char *plain = xformat("@%s", name), *quoted = xformat("@\"%s\"", name),
             *escaped = escaped_global(name);
  // A name that is not one token without quotes can only be defined with them.
  const struct line *line = *token_at(plain).end ? NULL : outline_find(outline, token_at(plain));
  line = line ? line : outline_find(outline, token_at(quoted));
  line = line ? line : outline_find(outline, token_at(escaped));
  return line && line->close ? line : NULL;
}

// A scope holds the IR names that a machine function can refer to: the top-level names, and the
// local names of `function` unless that is NULL.
struct scope {
  const struct outline *outline;
  const struct line *function;
  struct map locals;
  const struct plain_sites *renamings; // These names are being replaced. This may be NULL.
  const char *stem;                    // The layout has put this prefix before each number.
};

static void enter_function(struct scope *scope, const struct line *function) {
  map_free(&scope->locals);
  scope->function = function;
  if (!function)
    return;
  FREED_ITEMS struct parameters parameters = line_parameters(function);
  FOR_ITEMS(parameter, parameters)
    map_put_word(&scope->locals, name_key(parameter->name), true);
  FOR_BODY(line, function)
    map_put_word(&scope->locals, name_key(line->name), true);
}

// Resolves a name in a `struct scope`; see reference_resolver in references.h.
static char *resolve_in_scope(void *context, const char *given) {
  const struct scope *scope = context;
  // The layout has turned numbers such as %5 into names, but has left those of metadata.
  bool is_numbered = *given != '!' && isdigit((unsigned char)given[1]);
  char *name = xformat("%c%s%s", *given, is_numbered ? scope->stem : "", given + 1);
  for (size_t i = 0; scope->renamings && i < scope->renamings->count; i++) {
    const struct plain_site *site = &scope->renamings->items[i];
    if (name_key(token_at(site->begin)) == name_key(token_at(name)) &&
        site->function == (*name == '%' ? scope->function : NULL)) {
      replace_string(&name, xstrdup(site->replacement));
      return name;
    }
  }
  if (*name == '%' ? !map_get_word(&scope->locals, name_key(token_at(name)))
                   : !outline_find(scope->outline, token_at(name)))
    replace_string(&name, NULL);
  return name;
}

// Updates the machine functions' names and references to match the IR in `outline`. `original` is
// the IR that the references were written for. Returns false if a function has lost its definition
// or a reference that it needs.
static bool update_references(struct mir_module *module, const char *original,
                              const struct outline *outline, const struct plain_sites *renamings) {
  FREED char *stem = layout_number_prefix(original);
  struct scope scope = {outline, .renamings = renamings, .stem = stem};
  bool is_valid = true;
  FOR_MIR_FUNCTIONS(function, module) {
    if (function->is_gone)
      continue;
    enter_function(&scope, find_definition(outline, function->name));
    is_valid &= mir_resolve_references(module, function, resolve_in_scope, &scope);
    // If there is an IR section, llc demands a definition in it for every machine function.
    is_valid &= scope.function || !module->ir.data;
    for (size_t i = 0; renamings && scope.function && i < renamings->count; i++) {
      if (renamings->items[i].begin == scope.function->name.begin) {
        function->name = mir_adopt_string(module, xstrdup(renamings->items[i].replacement + 1));
        function->escaped_name = NULL;
      }
    }
    mir_compact(function);
  }
  map_free(&scope.locals);
  return is_valid;
}

// Replaces the IR section with its laid-out and spliced text. The references are updated first, as
// the layout has turned numbers into names.
static void set_ir(struct mir_edit *edit, const struct plain_module *section,
                   struct splices *splices, const struct plain_sites *renamings) {
  update_references(&edit->module, edit->module.ir.data, &section->outline, renamings);
  text_truncate(&edit->module.ir, 0);
  text_add(&edit->module.ir, section->text.data);
  splices_apply(splices, section->text.data, &edit->module.ir);
  edit->module.has_new_ir = true;
}

bool mir_ir_has_pass(size_t pass) {
  static const bool runs_on_ir_section[EDIT_COUNT] = {
      [PASS_debug_info] = true, [PASS_functions] = true,   [PASS_cuts] = true,
      [PASS_globals] = true,    [PASS_arguments] = true,   [PASS_initializers] = true,
      [PASS_attributes] = true, [PASS_header] = true,      [PASS_metadata] = true,
      [PASS_linkage] = true,    [PASS_conventions] = true, [PASS_flatten] = true,
      [PASS_names] = true};
  return runs_on_ir_section[pass];
}

struct ir_listing mir_list_ir(const struct mir_edit *edit, size_t pass) {
  struct ir_listing listing = {0};
  if (!edit->module.ir.data || !mir_ir_has_pass(pass))
    return listing;
  listing.module = read_section(edit);
  plain_pass_list(&listing.module, pass, &listing.sites);
  // Variables and definitions that the machine functions need are not sites.
  FREED_BY(map_free) struct map is_needed = {0};
  FREED_BY(text_free) struct text functions = {0};
  if (pass == PASS_globals)
    mir_print_functions(&edit->module, &functions);
  for (const char *at = functions.data; at && (at = strchr(at, '@')); at++)
    map_put_word(&is_needed, name_key(token_at(at)), true);
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    const struct line *definition =
        pass == PASS_functions ? find_definition(&listing.module.outline, function->name) : NULL;
    if (definition)
      map_put_word(&is_needed, name_key(definition->name), true);
  }
  if (is_needed.count)
    ARRAY_KEEP(site, listing.sites, !map_get_word(&is_needed, name_key(site->line->name)));
  listing.count = plain_pass_count(pass, &listing.sites);
  return listing;
}

void mir_apply_ir(struct mir_edit *edit, const struct ir_listing *listing,
                  const struct trial *trial) {
  FREED_ITEMS struct plain_sites chosen = plain_pass_choose(&listing->sites, trial);
  struct splices splices = plain_pass_apply(&listing->module, trial->pass, &chosen);
  set_ir(edit, &listing->module, &splices, trial->pass == PASS_names ? &chosen : NULL);
}

void ir_listing_free(struct ir_listing *listing) {
  plain_sites_free(&listing->sites);
  plain_module_free(&listing->module);
}

// Turns the IR definitions of removed machine functions into declarations, which the repair drops
// unless something uses them.
static void declare_removed_functions(struct mir_edit *edit) {
  FREED_BY(plain_module_free) struct plain_module section = read_section(edit);
  struct splices splices = {0};
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    const struct line *definition =
        function->is_gone ? find_definition(&section.outline, function->name) : NULL;
    if (definition)
      plain_declare(&section, &(struct plain_site){.line = definition}, &splices);
  }
  set_ir(edit, &section, &splices, NULL);
}

// Whether the IR section has been laid out. From then on it is repaired after edits of the machine
// code too, which removes what only the removed code referred to.
static bool is_laid_out(const struct text *ir) {
  FREED_BY(text_free) struct text laid_out = layout_module(ir->data);
  return strcmp(laid_out.data, ir->data) == 0;
}

bool mir_repair_ir_section(struct mir_edit *edit) {
  struct mir_module *module = &edit->module;
  // A section that no pass has touched stays as the user wrote it.
  if (!module->ir.data || (!module->has_new_ir && !is_laid_out(&module->ir)))
    return true;
  declare_removed_functions(edit);
  // The repair is given the machine functions' text, so that it keeps what only they refer to.
  FREED_BY(text_free) struct text functions = {0};
  mir_print_functions(module, &functions);
  if (!repair_module(&module->ir, edit->policy->guards, functions.data))
    return false;
  FREED_BY(outline_free) struct outline outline = outline_read(module->ir.data);
  module->has_new_ir = false;
  return update_references(module, module->ir.data, &outline, /*renamings=*/NULL);
}

// Whether a machine function has debug instructions or refers to a symbol of the IR section.
static bool needs_ir(const struct mir_function *function) {
  FOR_MIR_CODE(instruction, function) {
    if (starts_with(instruction->opcode, "DBG_"))
      return true;
    FOR_ITEMS(operand, instruction->operands)
      if (operand->text && strchr(operand->text, '@') && !strstr(operand->text, "@llvm.") &&
          *operand->text != '&')
        return true;
  }
  return false;
}

void mir_list_ir_section(struct mir_edit *edit, struct mir_sites *sites) {
  FREED_BY(plain_module_free) struct plain_module section = read_section(edit);
  bool must_stay = !edit->module.ir.data || plain_has_guarded_attribute(&section);
  FOR_MIR_FUNCTIONS(function, &edit->module)
    must_stay |= !function->is_gone && needs_ir(function);
  if (!must_stay)
    ADD_MIR_SITE(sites, NULL);
}

void mir_drop_ir_section(struct mir_edit *edit, const struct mir_site *site) {
  (void)site;
  text_free(&edit->module.ir);
  // Against an empty outline, every reference counts as gone and is dropped.
  update_references(&edit->module, "", &(struct outline){0}, /*renamings=*/NULL);
}

// Whether a definition's body is empty already, but for `ret void` or `unreachable`.
static bool is_stub(const struct line *function) {
  const struct line *first = function + 1 + (function[1].kind == LINE_LABEL);
  return first + 1 >= function->close && line_has(first->begin, " void unreachable ");
}

void mir_list_bodies(struct mir_edit *edit, struct mir_sites *sites) {
  FREED_BY(plain_module_free) struct plain_module section = read_section(edit);
  FOR_MIR_FUNCTIONS(function, &edit->module) {
    const struct line *definition = find_definition(&section.outline, function->name);
    if (definition && !is_stub(definition))
      ADD_MIR_SITE(sites, function);
  }
}

void mir_empty_bodies(struct mir_edit *edit, const struct mir_sites *chosen) {
  FREED_BY(plain_module_free) struct plain_module section = read_section(edit);
  struct splices splices = {0};
  FOR_ITEMS(site, *chosen) {
    const struct line *definition = find_definition(&section.outline, site->function->name);
    bool is_void = line_find(definition->begin, " void ").begin < definition->name.begin;
    splices_add(&splices, definition->end, definition->close->begin,
                xstrdup(is_void ? "  ret void\n" : "  unreachable\n"));
  }
  set_ir(edit, &section, &splices, NULL);
}
