#include "report/lit.h"

#include "report/prose.h"
#include "support/memory.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

char *lit_run_line(const struct command *command) {
  FREED char *line = command_line(command);
  return xformat("; RUN: %s < %%s", line);
}

char *lit_public_run_line(const struct command *command) {
  FREED char *run = lit_run_line(command);
  return prose_without_paths(run);
}

char *lit_comment(const char *bytes) {
  FREED char *line = prose_one_line(bytes);
  struct text text = {0};
  for (const char *at = line; *at; at++) {
    bool ends_keyword = at > line && (isupper((unsigned char)at[-1]) || at[-1] == '}' ||
                                      (isdigit((unsigned char)at[-1]) && strstr(line, "CHECK")));
    if ((*at == ':' && ends_keyword) || (at - line >= 3 && starts_with(at - 3, "END.")))
      text_add(&text, " ");
    text_append(&text, at, 1);
  }
  return text_take(&text);
}

static bool ends_directive(const char *at) {
  return (*at == ':' && isupper((unsigned char)at[-1])) ||
         (*at == '.' && starts_with(at - 3, "END."));
}

char *lit_disarm(const char *module) {
  struct text text = {0};
  const char *copied = module;
  FOR_TOKENS(token, module) {
    if (token.kind == TOKEN_LABEL && *token.begin != '"' && ends_directive(token.end - 1) &&
        token.begin[-1] == '\n') {
      text_append(&text, copied, (size_t)(token.begin - copied));
      text_format(&text, "\"%.*s\"", (int)token_length(token) - 1, token.begin);
      copied = token.end - 1;
    }
    const char *quote = memchr(token.begin, '"', token_length(token));
    for (const char *at = quote; at && at + 1 < token.end; at++) {
      if (at - quote >= 3 && ends_directive(at)) {
        text_append(&text, copied, (size_t)(at - copied));
        text_format(&text, "\\%02X", *at);
        copied = at + 1;
      }
    }
  }
  text_add(&text, copied);
  return text_take(&text);
}
