// Gives plain IR regular names, such as @func, %arg1 and %bb2, and substitutes one name for
// another.
#include "format/text_ir/control_flow.h"
#include "format/text_ir/passes.h"

#include <string.h>

// Adds a site if `name` differs from the next regular name with this stem. The regular name is the
// site's replacement.
static void add_if_irregular(struct plain_sites *sites, const struct line *function,
                             struct token name, const char *stem, unsigned *count) {
  FREED char *regular = *count ? xformat("%s%u", stem, *count) : xstrdup(stem);
  const char *begin = name.begin + (name.kind == TOKEN_NAME),
             *end = name.end - (name.kind == TOKEN_LABEL);
  ++*count;
  if (strlen(regular) != (size_t)(end - begin) || !starts_with(begin, regular))
    ADD_PLAIN_SITE(sites, NULL, name.begin, name.end,
                   .replacement =
                       xformat("%c%s", name.kind == TOKEN_NAME ? *name.begin : '%', regular),
                   .label = xstrndup(begin, (size_t)(end - begin)), .function = function);
}

static void list_locals(struct plain_sites *sites, const struct line *function) {
  unsigned arguments = 0, values = 0, blocks = 0;
  // The label of a sole block needs no name, as the repair drops it.
  bool has_blocks = control_flow_has_several_blocks(function);
  FREED_ITEMS struct parameters parameters = line_parameters(function);
  for (size_t i = 0; i < parameters.count; i++)
    if (parameters.items[i].name.kind == TOKEN_NAME)
      add_if_irregular(sites, function, parameters.items[i].name, "arg", &arguments);
  FOR_BODY(line, function) {
    if (line->name.kind == TOKEN_NAME)
      add_if_irregular(sites, function, line->name, "val", &values);
    else if (line->kind == LINE_LABEL && has_blocks)
      add_if_irregular(sites, function, line->name, "bb", &blocks);
  }
}

void plain_list_names(const struct plain_module *module, struct plain_sites *sites) {
  static const char *const stems[LINE_NODE + 1] = {[LINE_TYPE] = "struct",
                                                   [LINE_VARIABLE] = "var",
                                                   [LINE_DECLARATION] = "callee",
                                                   [LINE_DEFINITION] = "func"};
  unsigned counts[LINE_NODE + 1] = {0};
  FOR_OUTLINE(line, &module->outline) {
    // An intrinsic's name is its meaning, and a guard may keep the names of kernels. The policy is
    // NULL when a module is only being measured.
    if (stems[line->kind] && line->name.kind == TOKEN_NAME &&
        !starts_with(line->name.begin, "@llvm.") &&
        !(module->policy && module->policy->guards & GUARD_KERNEL_NAMES &&
          line_defines_kernel(line)))
      add_if_irregular(sites, NULL, line->name, stems[line->kind], &counts[line->kind]);
    if (line->close)
      list_locals(sites, line);
  }
}

void plain_substitute(const struct plain_module *module, const struct plain_sites *chosen,
                      struct splices *splices) {
  // This maps a name to the index of its site plus one. The key of a local name includes its
  // function, as other functions may use the same name.
  FREED_BY(map_free) struct map site_of = {0};
  for (size_t i = 0; i < chosen->count; i++)
    map_put_word(&site_of,
                 name_key(token_at(chosen->items[i].begin)) +
                     ((uintptr_t)chosen->items[i].function << 8),
                 i + 1);
  for (size_t i = 0; i < chosen->count; i++)
    if (chosen->items[i].line)
      splices_add(splices, chosen->items[i].line->begin, chosen->items[i].line->end, NULL);
  const struct line *function = NULL;
  FOR_OUTLINE(line, &module->outline) {
    function = line->close ? line : line->kind == LINE_CLOSE ? NULL : function;
    FOR_LINE_TOKENS(token, line->begin) {
      bool is_label = line->kind == LINE_LABEL;
      if (token.kind != TOKEN_NAME && !is_label)
        continue;
      // A name is looked up as a local first, and then as a top-level name. A label is spelled
      // without the `%` of its replacement, and keeps its colon.
      size_t number = map_get_word(&site_of, name_key(token) + ((uintptr_t)function << 8));
      number = number ? number : map_get_word(&site_of, name_key(token));
      if (number)
        splices_add(splices, token.begin, token.end - is_label,
                    xstrdup(chosen->items[number - 1].replacement + is_label));
    }
  }
}
