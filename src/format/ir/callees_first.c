#include "format/ir/callees_first.h"

#include "format/text_ir/outline.h"
#include "support/text.h"
#include "syntax/tokens.h"

// A visit is a function on the path of the depth-first search, with the next line to look at.
struct visit {
  const struct line *function, *next;
};

static const struct line *callee_of(const struct outline *outline, const struct line *line) {
  if (line->kind != LINE_INSTRUCTION || !token_in(line_opcode(line), " call invoke "))
    return NULL;
  FOR_LINE_TOKENS(token, line->begin)
    if (*token.begin == '@' && *token.end == '(')
      return outline_find(outline, token);
  return NULL;
}

// Appends `root` and the functions that it reaches in post-order, except those seen before.
static void append_with_callees(const struct outline *outline, const struct line *root,
                                struct map *is_seen, struct text *text) {
  FREED_ITEMS ARRAY(struct visit) path = {0};
  for (const struct line *found = root; found || path.count;) {
    if (found && found->close && !map_get(is_seen, found)) {
      map_put(is_seen, found, true);
      ARRAY_PUSH(path, (struct visit){found, found + 1});
    }
    struct visit *top = path.count ? &path.items[path.count - 1] : NULL;
    found = top && top->next < top->function->close ? callee_of(outline, top->next++) : NULL;
    // A function is appended once all its calls have been followed.
    if (!found && top && top->next >= top->function->close) {
      text_add(text, ends_with(text->data, "}\n") ? "\n" : "");
      text_append(text, top->function->begin,
                  (size_t)(top->function->close->end - top->function->begin));
      path.count--;
    }
  }
}

char *callees_first(const char *module) {
  FREED_BY(outline_free) struct outline outline = outline_read(module);
  FREED_BY(map_free) struct map is_seen = {0};
  struct text text = {0};
  const char *copied = module;
  FOR_DEFINITIONS(function, &outline) {
    bool is_first = copied == module;
    if (is_first || function->begin > copied + 1) // Keep any gap but a blank line.
      text_append(&text, copied, (size_t)(function->begin - copied) - !is_first);
    copied = function->close->end;
    // All definitions are written in the place of the first. llc starts from the functions that can
    // be called from outside, so the first round takes only those as roots.
    for (int includes_local = 0; is_first && includes_local < 2; includes_local++)
      FOR_DEFINITIONS(root, &outline)
        if (includes_local || !line_has(root->begin, " internal private "))
          append_with_callees(&outline, root, &is_seen, &text);
  }
  text_add(&text, copied);
  return text_take(&text);
}
