#include "engine/passes/retype.h"

#include "engine/passes/pass.h"

#include <stdlib.h>
#include <string.h>

static void add_spelling(struct list *list, struct token first, struct token last) {
  list_adopt_once(list, xstrndup(first.begin, (size_t)(last.end - first.begin)));
}

// Whether types on this line may change. Metadata nodes and attribute groups have types and braces
// of their own, which must stay.
static bool may_retype_line(const char *line) {
  return *line != '!' && !starts_with(line, "attributes ");
}

struct spellings spellings_find(const char *text) {
  struct spellings found = {0};
  FOR_LINES(line, text) {
    // A line that starts with % defines a named structure.
    if (*line == '%')
      add_spelling(&found.structures, token_at(line), token_at(line));
    FOR_LINE_TOKENS(token, may_retype_line(line) ? line : "") {
      if (token_is_scalar_type(token))
        add_spelling(&found.scalars, token, token);
      else if (token_in(token, " < [ ") && token_is(token_after(token_after(token)), "x"))
        add_spelling(&found.sequences, token, token_closing(token));
      // A brace at the end of a line opens a function's body. The body of a named structure is
      // skipped, because that type is known by its name.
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

// If the line casts a value to its own type, adds a span that turns the cast into a bitcast.
static void fix_no_op_cast(struct sites *spans, const char *line) {
  struct token cast = line_find(line, " zext sext trunc fpext fptrunc addrspacecast ");
  struct token to = line_find(cast.begin, " to ");
  if (token_ends_line(to))
    return;
  struct token source = token_after(cast), target = token_after(to);
  while (token_in(source, " nneg nsw nuw nonnull fast nnan ninf nsz arcp contract afn reassoc "))
    source = token_after(source);
  const char *source_begin = source.begin;
  // The two types are compared token by token. If they are equal, the walk ends at the operand's
  // name on one side, and at the end of the cast on the other.
  while (!token_ends_line(target) && token_length(source) == token_length(target) &&
         memcmp(source.begin, target.begin, token_length(source)) == 0) {
    source = token_after(source);
    target = token_after(target);
  }
  if ((token_ends_line(target) || token_is(target, ",")) && source.kind == TOKEN_NAME)
    sites_add_span(spans, cast.begin, source_begin, "bitcast ");
}

// Adds spans that rewrite the line's constants of `type` as decimals, whose strings `decimals`
// owns. LLVM 23 prints most floats as bit patterns, which fit only one type, but a decimal fits
// every type.
static void respell_floats(struct sites *spans, struct list *decimals, const char *line,
                           const char *type) {
  // A pattern's number of hex digits tells its type. No pattern matches for other types.
  size_t digits = strcmp(type, "float") == 0 ? 8 : strcmp(type, "double") == 0 ? 16 : 0;
  FOR_LINE_TOKENS(token, line) {
    if (!starts_with(token.begin, "f0x") || token_length(token) != strlen("f0x") + digits)
      continue;
    uint64_t bits = strtoull(token.begin + strlen("f0x"), NULL, 16);
    float narrow;
    double wide;
    memcpy(&narrow, &(uint32_t){(uint32_t)bits}, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    list_adopt(decimals, xformat("%e", digits == 8 ? narrow : wide));
    sites_add_token(spans, token, decimals->items[decimals->count - 1]);
  }
}

char *retype(const char *text, const char *from, const char *to) {
  FREED_ITEMS struct sites spans = {0};
  size_t length = strlen(from);
  FREED_BY(list_free) struct list decimals = {0};
  FOR_LINES(line, text) {
    if (!may_retype_line(line))
      continue;
    FOR_LINE_TOKENS(token, line)
      // A spelling may span several tokens, but must not be only the start of one, as i1 is of i16.
      // A structure keeps its name on the line that defines it.
      if (starts_with(token.begin, from) && token_length(token) <= length &&
          !(*line == '%' && token.begin == line))
        sites_add_span(&spans, token.begin, token.begin + length, to);
    respell_floats(&spans, &decimals, line, from);
  }
  // Only the new text shows which casts have equal types, so they are mended in a second walk.
  FREED char *replaced = spans_replace(text, &spans);
  spans.count = 0;
  FOR_LINES(line, replaced)
    fix_no_op_cast(&spans, line);
  return spans_replace(replaced, &spans);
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
