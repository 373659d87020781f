#include "syntax/definition.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

struct token definition_name(const char *line) {
  struct token token = token_at(line);
  while (!token_ends_line(token) && !(token.kind == TOKEN_NAME && *token.begin == '@'))
    token = token_after(token);
  return token;
}

bool definition_name_is_plain(struct token name) {
  size_t length =
      strspn(name.begin + 1, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
  return length + 1 == token_length(name) && !isdigit((unsigned char)name.begin[1]);
}

bool definition_find_only(const char *module, struct definition *definition) {
  size_t count = 0;
  *definition = (struct definition){0};
  FOR_LINES(line, module) {
    if (starts_with(line, "define ") && !count++)
      *definition = (struct definition){.begin = line, .name = definition_name(line)};
    if (*line == '}')
      definition->end = line_after(line);
  }
  return count == 1 && definition->end && definition_name_is_plain(definition->name);
}
