#include "input/lost_metadata.h"

#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

static bool is_numbered_node(struct token token) {
  return token.kind == TOKEN_METADATA && *token.begin == '!' &&
         isdigit((unsigned char)token.begin[1]);
}

// A call that takes a node as an argument, such as one of llvm.dbg.value, only describes the code.
static bool is_all_metadata(const char *line) {
  const char *start = line + strspn(line, " \t");
  bool takes_node = false;
  FOR_LINE_TOKENS(token, line)
    takes_node |= token_is(token, "metadata") && is_numbered_node(token_after(token));
  return *start == '!' || starts_with(start, "#dbg_") || (takes_node && *start != '%');
}

char *without_metadata(const char *ir) {
  struct text text = {0};
  FOR_LINES(line, ir) {
    const char *rest = line, *end = strchrnul(line, '\n');
    struct token before = token_at("");
    FOR_LINE_TOKENS(token, line) {
      // An attachment is a kind with a node, as in `, !tbaa !42`.
      if (token.kind == TOKEN_METADATA && *token.begin == '!' &&
          is_numbered_node(token_after(token)) && token.begin >= rest && !is_all_metadata(line)) {
        const char *from = token_is(before, ",") ? before.begin : token.begin;
        text_append(&text, rest, (size_t)(from - rest));
        rest = token_after(token).end;
      }
      before = token;
    }
    text_format(&text, "%.*s\n", is_all_metadata(line) ? 0 : (int)(end - rest), rest);
  }
  return text_take(&text);
}
