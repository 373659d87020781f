#include "syntax/module_header.h"

#include "support/text.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

bool module_is_bitcode(const char *bytes) {
  return starts_with(bytes, "BC\xc0\xde") || starts_with(bytes, "\xde\xc0\x17\x0b");
}

// LLVM takes the triple and the data layout only from the statements that open a file.
struct module_header module_header_read(const char *text) {
  struct module_header header = {.triple = xstrdup(""), .end = text};
  for (struct token token = token_at(text);; token = token_after(token)) {
    // The tokenizer does not know /* */ comments, as LLVM never prints one, so they are skipped
    // here.
    const char *comment_end = starts_with(token.begin, "/*") ? strstr(token.begin + 2, "*/") : NULL;
    token.end = comment_end ? comment_end + strlen("*/") : token.end;
    if (comment_end || token.kind == TOKEN_NEWLINE || isspace((unsigned char)*token.begin))
      continue;
    if (!token_in(token, " target source_filename "))
      return header;
    // The last word before the string says what the statement sets, such as `triple` or
    // `datalayout`.
    struct token subject = token;
    for (; token.kind != TOKEN_STRING && token.kind != TOKEN_END; token = token_after(token))
      if (token.kind == TOKEN_WORD)
        subject = token;
    if (token_length(token) < 2)
      return header;
    if (token_is(subject, "triple"))
      replace_string(&header.triple, xstrndup(token.begin + 1, token_length(token) - 2));
    header.has_layout |= token_is(subject, "datalayout");
    header.end = token.end;
  }
}
