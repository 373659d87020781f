// Regular names for plain IR, and putting one name in the place of another.
#include "domain/plain_ir/control_flow.h"
#include "domain/plain_ir/passes.h"

#include <string.h>

// A site is a name that is not the regular one for its place, which is the replacement.
static void consider(struct plain_sites *sites, const struct line *function, struct token name,
                     const char *stem, unsigned *count) {
  FREED char *regular = *count ? xformat("%s%u", stem, *count) : xstrdup(stem);
  const char *begin = name.begin + (name.kind == TOKEN_NAME),
             *end = name.end - (name.kind == TOKEN_LABEL);
  ++*count;
  if (strlen(regular) != (size_t)(end - begin) || !starts_with(begin, regular))
    ADD_PLAIN_SITE(sites, NULL, name.begin, name.end,
                   xformat("%c%s", name.kind == TOKEN_NAME ? *name.begin : '%', regular),
                   xstrndup(begin, (size_t)(end - begin)), .function = function);
}

static void list_locals(struct plain_sites *sites, const struct line *function) {
  unsigned arguments = 0, values = 0, blocks = 0;
  bool has_blocks = control_flow_has_blocks(function);
  FREED_ITEMS struct parameters parameters = line_parameters(function);
  for (size_t i = 0; i < parameters.count; i++)
    if (parameters.items[i].name.kind == TOKEN_NAME)
      consider(sites, function, parameters.items[i].name, "arg", &arguments);
  FOR_BODY(line, function) {
    if (line->name.kind == TOKEN_NAME)
      consider(sites, function, line->name, "val", &values);
    else if (line->kind == LINE_LABEL && has_blocks)
      consider(sites, function, line->name, "bb", &blocks);
  }
}

void plain_list_names(const struct plain_module *module, struct plain_sites *sites) {
  static const char *const stems[LINE_NODE + 1] = {[LINE_TYPE] = "struct",
                                                   [LINE_VARIABLE] = "var",
                                                   [LINE_DECLARATION] = "callee",
                                                   [LINE_DEFINITION] = "func"};
  unsigned counts[LINE_NODE + 1] = {0};
  FOR_OUTLINE(line, &module->outline) {
    if (stems[line->kind] && line->name.kind == TOKEN_NAME &&
        !starts_with(line->name.begin, "@llvm.") &&
        !(module->policy && module->policy->guards & GUARD_KERNEL_NAMES &&
          line_defines_kernel(line)))
      consider(sites, NULL, line->name, stems[line->kind], &counts[line->kind]);
    if (line->close)
      list_locals(sites, line);
  }
}

void plain_substitute(const struct plain_module *module, const struct plain_sites *chosen,
                      struct splices *splices) {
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
      size_t number = map_get_word(&site_of, name_key(token) + ((uintptr_t)function << 8));
      number = number ? number : map_get_word(&site_of, name_key(token));
      if (number)
        splices_add(splices, token.begin, token.end - is_label,
                    xstrdup(chosen->items[number - 1].replacement + is_label));
    }
  }
}
