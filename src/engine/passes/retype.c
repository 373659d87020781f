#include "engine/passes/retype.h"

#include "engine/passes/pass.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static void add_spelling(struct list *list, struct token first, struct token last) {
  char *spelling = xstrndup(first.begin, (size_t)(last.end - first.begin));
  if (!list_contains(list, spelling))
    list_add(list, spelling);
  free(spelling);
}

static bool is_scalar(struct token token) {
  return token.kind == TOKEN_WORD &&
         ((*token.begin == 'i' && isdigit((unsigned char)token.begin[1])) ||
          token_in(token, " half bfloat float double fp128 x86_fp80 ppc_fp128 "));
}

// Metadata and attributes have types and braces of their own, which must stay.
static bool holds_types(const char *line) {
  return *line != '!' && !starts_with(line, "attributes ");
}

struct spellings spellings_find(const char *text) {
  struct spellings found = {0};
  FOR_LINES(line, text) {
    if (*line == '%')
      add_spelling(&found.structures, token_at(line), token_at(line));
    FOR_LINE_TOKENS(token, holds_types(line) ? line : "") {
      if (is_scalar(token))
        add_spelling(&found.scalars, token, token);
      else if (token_in(token, " < [ ") && token_is(token_after(token_after(token)), "x"))
        add_spelling(&found.sequences, token, token_closing(token));
      else if (token_is(token, "{") && *token.end != '\n' && *line != '%')
        add_spelling(&found.structures, token, token_closing(token));
      else if (token_is(token, "addrspace"))
        add_spelling(&found.spaces, token, token_closing(token_after(token)));
    }
  }
  return found;
}

void spellings_free(struct spellings *spellings) {
  list_free(&spellings->scalars);
  list_free(&spellings->sequences);
  list_free(&spellings->structures);
  list_free(&spellings->spaces);
}

static void mend_cast(struct sites *spans, const char *line) {
  struct token cast = line_find(line, " zext sext trunc fpext fptrunc addrspacecast ");
  struct token to = line_find(cast.begin, " to ");
  if (token_ends_line(to))
    return;
  struct token source = token_after(cast), target = token_after(to);
  while (token_in(source, " nneg nsw nuw "))
    source = token_after(source);
  const char *source_begin = source.begin;
  while (!token_ends_line(target) && token_length(source) == token_length(target) &&
         memcmp(source.begin, target.begin, token_length(source)) == 0) {
    source = token_after(source);
    target = token_after(target);
  }
  if ((token_ends_line(target) || token_is(target, ",")) && source.kind == TOKEN_NAME)
    sites_add_span(spans, cast.begin, source_begin, "bitcast ");
}

char *retype(const char *text, const char *from, const char *to) {
  struct sites spans = {0};
  size_t length = strlen(from);
  FOR_LINES(line, text)
    FOR_LINE_TOKENS(token, holds_types(line) ? line : "")
      if (starts_with(token.begin, from) && token_length(token) <= length &&
          !(*line == '%' && token.begin == line))
        sites_add_span(&spans, token.begin, token.begin + length, to);
  char *replaced = spans_replace(text, &spans);
  spans.count = 0;
  FOR_LINES(line, replaced)
    mend_cast(&spans, line);
  char *mended = spans_replace(replaced, &spans);
  free(spans.items);
  free(replaced);
  return mended;
}

unsigned long sequence_parts(const char *spelling, char **element) {
  char *rest;
  unsigned long length = strtoul(spelling + 1, &rest, 10);
  rest += strlen(" x ");
  *element = xstrndup(rest, strlen(rest) - 1);
  return length;
}

char *sequence_with_length(const char *spelling, unsigned long length) {
  return xformat("%c%lu%s", *spelling, length, strchr(spelling, ' '));
}
