#include "syntax/lit.h"

#include "support/memory.h"
#include "support/printable.h"
#include "syntax/prose.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

char *lit_run_line(const struct command *command) {
  FREED char *line = command_line(command);
  return xformat("%s RUN: %s %s", command_form(command)->comment, line,
                 command_form(command)->run_input);
}

char *lit_public_run_line(const struct command *command) {
  FREED char *run = lit_run_line(command);
  return prose_without_paths(run);
}

// Whether the text from `start` up to the colon or full stop at `at` ends as a directive does.
static bool ends_with_keyword(const char *start, const char *at) {
  static const char *const keywords[] = {
      "RUN:", "XFAIL:", "REQUIRES:", "UNSUPPORTED:", "ALLOW_RETRIES:", "DEFINE:", "COM:", "END."};
  const char *word = at;
  while (word > start && !isspace((unsigned char)word[-1]))
    word--;
  FREED char *ending = xstrndup(word, (size_t)(at + 1 - word));
  for (size_t i = 0; i < COUNT_OF(keywords); i++)
    if (ends_with(ending, keywords[i]))
      return true;
  // FileCheck's directives have many forms, such as "CHECK-NEXT:" and "CHECK{LITERAL}:".
  return *at == ':' && (strstr(ending, "CHECK") || at[-1] == '}');
}

bool lit_sees_directive(const char *text) {
  for (const char *at = text; (at = strchr(at, ':')); at++)
    if (at > text && isupper((unsigned char)at[-1]) && ends_with_keyword(text, at))
      return true;
  return false;
}

char *lit_comment(const char *bytes) {
  FREED char *safe = printable_in_log(bytes), *line = prose_one_line(safe);
  struct text text = {0};
  for (const char *at = line; *at; at++) {
    if (at > line && strchr(":.", *at) && ends_with_keyword(line, at))
      text_add(&text, " ");
    text_append(&text, at, 1);
  }
  return text_take(&text);
}

// Whether the character at `at` could end a directive: a colon after a capital, or the dot of
// "END.".
static bool ends_directive(const char *at) {
  return (*at == ':' && isupper((unsigned char)at[-1])) ||
         (*at == '.' && starts_with(at - 3, "END."));
}

char *lit_disarm(const char *module) {
  struct text text = {0};
  const char *copied = module;
  FOR_TOKENS(token, module) {
    // A block's label such as RUN: is written as "RUN":, which parts the word from its colon.
    if (token.kind == TOKEN_LABEL && *token.begin != '"' && ends_directive(token.end - 1) &&
        token.begin[-1] == '\n') {
      text_append(&text, copied, (size_t)(token.begin - copied));
      text_format(&text, "\"%.*s\"", (int)token_length(token) - 1, token.begin);
      copied = token.end - 1;
    }
    // Inside a string or a quoted name, the telling character is written as IR's \XX escape.
    const char *quote = memchr(token.begin, '"', token_length(token));
    for (const char *at = quote; at && at + 1 < token.end; at++) {
      if ((at - quote >= 3 && ends_directive(at)) || starts_log_command(at)) {
        text_append(&text, copied, (size_t)(at - copied));
        text_format(&text, "\\%02X", *at);
        copied = at + 1;
      }
    }
  }
  text_add(&text, copied);
  return text_take(&text);
}
