#include "syntax/lookalikes.h"

#include <string.h>

static const struct lookalike lookalikes[] = {
    {"\u00a0", " "}, {"\u2002", " "},  {"\u2003", " "},  {"\u2007", " "},  {"\u2009", " "},
    {"\u202f", " "}, {"\u00ad", ""},   {"\u200b", ""},   {"\u200c", ""},   {"\u200d", ""},
    {"\u200e", ""},  {"\u200f", ""},   {"\u2060", ""},   {"\ufeff", ""},   {"\u2010", "-"},
    {"\u2011", "-"}, {"\u2013", "-"},  {"\u2014", "-"},  {"\u2212", "-"},  {"\u2018", "'"},
    {"\u2019", "'"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u201e", "\""},
};

// Text needs cleaning only if it holds one of these bytes: a carriage return, or the first byte of
// a colour code or of a lookalike.
static const char suspect_bytes[] = "\r\033\xc2\xe2\xef";

const struct lookalike *lookalike_at(const char *string) {
  if ((unsigned char)*string < 0x80)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
    if (starts_with(string, lookalikes[i].bytes))
      return &lookalikes[i];
  return NULL;
}

static bool is_clean(const struct text *text) {
  for (const char *suspect = suspect_bytes; *suspect && text->length; suspect++)
    if (memchr(text->data, *suspect, text->length))
      return false;
  return true;
}

enum lexer_state { IN_CODE, IN_COMMENT, IN_STRING, IN_CURLY_STRING };

// Returns the lexer's state after this byte. IR has no escaped quotes. An unclosed string ends with
// its line, because prose may hold a lone quote.
static enum lexer_state state_after(enum lexer_state state, char byte, bool is_curly) {
  if (byte == '\n')
    return IN_CODE;
  if (state == IN_CODE && byte == ';')
    return IN_COMMENT;
  if (byte != '"' || state == IN_COMMENT)
    return state;
  if (state != IN_CODE)
    return IN_CODE;
  return is_curly ? IN_CURLY_STRING : IN_STRING;
}

void lookalikes_replace(struct text *text) {
  if (is_clean(text))
    return;
  enum lexer_state state = IN_CODE;
  char *out = text->data;
  for (const char *in = text->data, *end = in + text->length; in < end;) {
    if (colour_code_length(in)) {
      in += colour_code_length(in);
      continue;
    }
    // A lookalike in a string with plain quotes is the module's own data. A string with curly
    // quotes has been through a word processor, so its lookalikes are replaced.
    const struct lookalike *found = state == IN_STRING ? NULL : lookalike_at(in);
    char byte = *(found ? found->plain : in);
    in += found ? strlen(found->bytes) : 1;
    if (byte == '\r') {
      byte = '\n';
      in += *in == '\n';
    }
    // An invisible lookalike is replaced by nothing, but a NUL of the text itself is kept.
    if (byte || !found)
      *out++ = byte;
    state = state_after(state, byte, found != NULL);
  }
  text_truncate(text, (size_t)(out - text->data));
}
