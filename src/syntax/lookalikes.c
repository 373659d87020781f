#include "syntax/lookalikes.h"

#include <string.h>

static const struct lookalike lookalikes[] = {
    {"\u00a0", " "}, {"\u2002", " "},  {"\u2003", " "},  {"\u2007", " "},  {"\u2009", " "},
    {"\u202f", " "}, {"\u00ad", ""},   {"\u200b", ""},   {"\u200c", ""},   {"\u200d", ""},
    {"\u200e", ""},  {"\u200f", ""},   {"\u2060", ""},   {"\ufeff", ""},   {"\u2010", "-"},
    {"\u2011", "-"}, {"\u2013", "-"},  {"\u2014", "-"},  {"\u2212", "-"},  {"\u2018", "'"},
    {"\u2019", "'"}, {"\u201c", "\""}, {"\u201d", "\""}, {"\u201e", "\""},
};

// A carriage return, and the first bytes of a colour code and of the lookalikes.
static const char suspects[] = "\r\033\xc2\xe2\xef";

const struct lookalike *lookalike_at(const char *string) {
  if ((unsigned char)*string < 0x80)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
    if (starts_with(string, lookalikes[i].bytes))
      return &lookalikes[i];
  return NULL;
}

static bool is_clean(const struct text *text) {
  for (const char *suspect = suspects; *suspect && text->length; suspect++)
    if (memchr(text->data, *suspect, text->length))
      return false;
  return true;
}

enum place { IN_CODE, IN_COMMENT, IN_STRING, IN_CURLY_STRING };

// IR has no escaped quotes. A string that is left open ends with its line, as prose may do that.
static enum place place_after(enum place place, char byte, bool is_curly) {
  if (byte == '\n')
    return IN_CODE;
  if (place == IN_CODE && byte == ';')
    return IN_COMMENT;
  if (byte != '"' || place == IN_COMMENT)
    return place;
  if (place != IN_CODE)
    return IN_CODE;
  return is_curly ? IN_CURLY_STRING : IN_STRING;
}

void lookalikes_replace(struct text *text) {
  if (is_clean(text))
    return;
  enum place place = IN_CODE;
  char *out = text->data;
  for (const char *in = text->data, *end = in + text->length; in < end;) {
    if (colour_code_length(in)) {
      in += colour_code_length(in);
      continue;
    }
    const struct lookalike *found = place == IN_STRING ? NULL : lookalike_at(in);
    char byte = *(found ? found->plain : in);
    in += found ? strlen(found->bytes) : 1;
    if (byte == '\r') {
      byte = '\n';
      in += *in == '\n';
    }
    if (byte || !found)
      *out++ = byte;
    place = place_after(place, byte, found != NULL);
  }
  text_truncate(text, (size_t)(out - text->data));
}
