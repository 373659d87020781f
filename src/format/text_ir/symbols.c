// Holds the passes over the functions and variables of plain IR.
#include "format/text_ir/passes.h"

#include <string.h>

bool is_calling_convention(struct token word) {
  return word.kind == TOKEN_WORD &&
         (starts_with(word.begin, "amdgpu_") || starts_with(word.begin, "spir_") ||
          starts_with(word.begin, "cc ") ||
          (token_length(word) > 2 && starts_with(word.end - 2, "cc")));
}

void plain_list_functions(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline)
    ADD_PLAIN_SITE(sites, function, .weight = (uint32_t)(function->close - function));
}

// Turns a definition into a declaration. The repair removes the declaration if nothing uses it.
void plain_declare(const struct plain_module *module, const struct plain_site *site,
                   struct splices *splices) {
  (void)module;
  const struct line *function = site->line;
  struct token word = token_after(token_at(function->begin)), type = type_find(word);
  // Of the words before the return type, those before the calling convention go, as a declaration
  // cannot have a linkage such as `internal`.
  while (word.begin < type.begin && !is_calling_convention(word))
    word = token_after(attribute_at(word));
  FREED_ITEMS struct parameters parameters = line_parameters(function);
  splices_add(splices, function->begin, function->close->end,
              xformat("declare %.*s\n", (int)(parameters.close.end - word.begin), word.begin));
}

void plain_list_focus(const struct plain_module *module, struct plain_sites *sites) {
  const char *name = testcase_function(module->testcase);
  FREED char *plain = xformat("@%s", name), *quoted = xformat("@\"%s\"", name);
  FOR_DEFINITIONS(function, &module->outline)
    if (token_is(function->name, plain) || token_is(function->name, quoted))
      ADD_PLAIN_SITE(sites, function);
}

// Keeps only the site's function and the symbols that it refers to, directly or indirectly.
void plain_keep_alone(const struct plain_module *module, const struct plain_site *site,
                      struct splices *splices) {
  FREED_BY(map_free) struct map is_needed = {0};
  FREED_ITEMS ARRAY(const struct line *) needed = {0};
  ARRAY_PUSH(needed, site->line);
  map_put(&is_needed, site->line, true);
  for (size_t i = 0; i < needed.count; i++) {
    const char *end = (needed.items[i]->close ? needed.items[i]->close : needed.items[i])->end;
    for (const char *at = needed.items[i]->begin; (at = memchr(at, '@', (size_t)(end - at)));
         at++) {
      const struct line *symbol = outline_find(&module->outline, token_at(at));
      if (symbol && !map_get(&is_needed, symbol)) {
        map_put(&is_needed, symbol, true);
        ARRAY_PUSH(needed, symbol);
      }
    }
  }
  FOR_OUTLINE(line, &module->outline) {
    if (line->close && !map_get(&is_needed, line))
      plain_declare(module, &(struct plain_site){.line = line}, splices);
    else if (line->kind == LINE_VARIABLE && !map_get(&is_needed, line))
      splices_add(splices, line->begin, line->end, NULL);
  }
}

void plain_list_globals(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline)
    if (line->kind == LINE_VARIABLE)
      ADD_PLAIN_SITE(sites, line, line->begin, line->end);
}

void plain_list_initializers(const struct plain_module *module, struct plain_sites *sites) {
  FOR_OUTLINE(line, &module->outline) {
    if (line->kind != LINE_VARIABLE || !line_has(line->begin, " global constant "))
      continue;
    struct token first = token_after(
                     type_find(token_after(line_find(line->begin, " global constant ")))),
                 last = first;
    if (token_ends_line(first) || token_in(first, " , undef poison zeroinitializer "))
      continue;
    // The initializer ends at the first comma outside brackets.
    for (struct token token = first; !token_ends_line(token) && !token_is(token, ",");
         token = token_after(last))
      last = token_closing(token);
    ADD_PLAIN_SITE(sites, line, first.begin, last.end, xstrdup("zeroinitializer"));
  }
}

void plain_list_arguments(const struct plain_module *module, struct plain_sites *sites) {
  FOR_DEFINITIONS(function, &module->outline) {
    // Calls are not rewritten, so a function that is used keeps its parameters.
    if (outline_is_used(&module->outline, function) ||
        (module->policy->guards & GUARD_PARAMETERS && line_defines_kernel(function)))
      continue;
    FREED_BY(map_free) struct map is_used = {0};
    for (const char *at = function->end;
         (at = memchr(at, '%', (size_t)(function->close->begin - at))); at++)
      map_put_word(&is_used, name_key(token_at(at)), true);
    FREED_ITEMS struct parameters parameters = line_parameters(function);
    FOR_ITEMS(at, parameters)
      if (at->name.kind != TOKEN_NAME || !map_get_word(&is_used, name_key(at->name)))
        ADD_PLAIN_SITE(sites, function, at->begin, at->end);
  }
}

void plain_list_conventions(const struct plain_module *module, struct plain_sites *sites) {
  // The calling convention decides which arguments are uniform, and affects the register budget.
  if (module->policy->guards & (GUARD_UNIFORMITY | GUARD_OCCUPANCY))
    return;
  FOR_DEFINITIONS(function, &module->outline)
    for (struct token word = token_at(function->begin); word.begin < function->name.begin;
         word = token_after(word))
      if (is_calling_convention(word) && !outline_is_used(&module->outline, function))
        ADD_PLAIN_SITE(sites, function, word.begin, attribute_at(word).end);
}
