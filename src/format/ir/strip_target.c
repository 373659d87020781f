#include "format/ir/strip_target.h"

#include "syntax/tokens.h"

#include <string.h>

// Whether `token` starts an attribute that overrides -mcpu or -mattr. If so, `value` gets the token
// of the attribute's value.
static bool is_target_attribute(struct token token, struct token *value) {
  if (!token_in(token, " \"target-cpu\" \"target-features\" "))
    return false;
  *value = token_after(token_after(token));
  return token_is(token_after(token), "=") && value->kind == TOKEN_STRING;
}

// Adds the attribute groups that hold only target attributes. Older releases refuse an empty group,
// so these groups are removed altogether.
static void find_emptied_groups(const char *module, struct list *groups) {
  FOR_LINES(line, module) {
    if (!token_is(token_at(line), "attributes"))
      continue;
    struct token name = token_after(token_at(line)), value;
    // The attributes start after `#0 = {`.
    struct token token = token_after(token_after(token_after(name)));
    while (is_target_attribute(token, &value))
      token = token_after(value);
    if (token_is(token, "}"))
      list_adopt(groups, token_copy(name));
  }
}

static bool is_group_in(struct token token, const struct list *groups) {
  for (size_t i = 0; token.kind == TOKEN_METADATA && i < groups->count; i++)
    if (token_is(token, groups->items[i]))
      return true;
  return false;
}

// Copies a line without its comment, its target attributes and its references to emptied groups.
static void copy_line(const char *line, const struct list *emptied,
                      struct stripped_module *stripped, struct text *text) {
  const char *gap = line;
  FOR_LINE_TOKENS(token, line) {
    struct token value;
    if (is_target_attribute(token, &value)) {
      FREED char *features = xstrndup(value.begin + 1, strcspn(value.begin + 1, "\""));
      if (token_is(token, "\"target-features\"") && !stripped->features.count)
        list_add_split(&stripped->features, features, ",");
      stripped->had_attributes = true;
      token = value;
    } else if (!is_group_in(token, emptied)) {
      text_append(text, gap, (size_t)(token.end - gap));
    }
    gap = token.end;
  }
}

// Returns the start of the next statement. This is not line_after(), as a string may hold newlines.
static const char *statement_after(const char *line) {
  struct token token = token_at(line);
  while (!token_ends_line(token))
    token = token_after(token);
  return token.end;
}

struct stripped_module strip_target(const char *module) {
  struct stripped_module stripped = {0};
  FREED_BY(list_free) struct list emptied = {0};
  struct text text = {0};
  find_emptied_groups(module, &emptied);
  // A blank line is held back until a statement follows it, so that removed statements leave no run
  // of blank lines.
  bool wants_blank = false;
  for (const char *line = module; *line; line = statement_after(line)) {
    struct token first = token_at(line);
    FREED_BY(text_free) struct text copy = {0};
    copy_line(line, &emptied, &stripped, &copy);
    wants_blank |= *line == '\n' && text.length;
    if (copy.length && !token_in(first, " target source_filename ") &&
        !(token_is(first, "attributes") && is_group_in(token_after(first), &emptied))) {
      text_format(&text, "%s%s\n", wants_blank ? "\n" : "", copy.data);
      wants_blank = false;
    }
  }
  stripped.module = text_take(&text);
  return stripped;
}
