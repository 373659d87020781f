#include "syntax/tokens.h"

#include "support/text.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '.' || character == '_' ||
         character == '-' || character == '$' || character == '\\';
}

static const char *past_name(const char *at) {
  if (*at == '"') {
    at = strchrnul(at + 1, '"');
    return at + (*at != '\0');
  }
  while (is_name_character(*at))
    at++;
  return at;
}

struct token token_at(const char *at) {
  while (*at == ' ')
    at++;
  if (*at == ';')
    at = strchrnul(at, '\n');
  if (!*at)
    return (struct token){TOKEN_END, at, at};
  if (*at == '\n')
    return (struct token){TOKEN_NEWLINE, at, at + 1};
  // A dollar starts the name of a comdat, but may also start a label.
  if (*at == '%' || *at == '@' || (*at == '$' && *past_name(at + 1) != ':'))
    return (struct token){TOKEN_NAME, at, past_name(at + 1)};
  if ((*at == '!' || *at == '#') && is_name_character(at[1]))
    return (struct token){TOKEN_METADATA, at, past_name(at + 1)};
  if (*at == '+' && isalpha((unsigned char)at[1])) // LLVM prints special floats as +inf or +qnan.
    return (struct token){TOKEN_NUMBER, at, past_name(at + 1)};
  if (*at != '"' && !is_name_character(*at))
    return (struct token){TOKEN_PUNCTUATION, at, at + 1};
  struct token token = {*at == '"' ? TOKEN_STRING : TOKEN_WORD, at, past_name(at)};
  if (*token.end == ':') {
    token.kind = TOKEN_LABEL;
    token.end++;
  } else if (isdigit((unsigned char)*at) || *at == '-' || starts_with(at, "f0x")) {
    token.kind = TOKEN_NUMBER;
    if (*token.end == '+') // The number goes on with an exponent.
      token.end = past_name(token.end + 1);
  }
  return token;
}

struct token token_after(struct token token) {
  return token_at(token.end);
}

bool token_is(struct token token, const char *spelling) {
  size_t length = token_length(token);
  return strncmp(token.begin, spelling, length) == 0 && !spelling[length];
}

bool token_in(struct token token, const char *words) {
  size_t length = token_length(token);
  if (token_ends_line(token))
    return false;
  for (const char *word = words; (word = strchr(word + 1, *token.begin));)
    if (word[-1] == ' ' && strncmp(word, token.begin, length) == 0 && word[length] == ' ')
      return true;
  return false;
}

bool token_is_scalar_type(struct token token) {
  if (token.kind != TOKEN_WORD)
    return false;
  size_t digits = strspn(token.begin + 1, "0123456789");
  return (strchr("ib", *token.begin) && digits && token.begin + 1 + digits == token.end) ||
         token_in(token, " half bfloat float double fp128 x86_fp80 ppc_fp128 ");
}

struct token token_closing(struct token open) {
  struct token token = open;
  for (int depth = 0; token.kind != TOKEN_END; token = token_after(token)) {
    if (token.kind == TOKEN_PUNCTUATION)
      depth += token_in(token, " ( [ { < ") - token_in(token, " ) ] } > ");
    if (depth <= 0)
      break;
  }
  return token;
}

char *token_copy(struct token token) {
  return xstrndup(token.begin, token_length(token));
}

const char *line_after(const char *at) {
  at = strchrnul(at, '\n');
  return at + (*at != '\0');
}

struct token line_find(const char *from, const char *words) {
  struct token token = token_at(from);
  while (!token_ends_line(token) && !token_in(token, words))
    token = token_after(token);
  return token;
}

bool line_has(const char *from, const char *words) {
  return !token_ends_line(line_find(from, words));
}
