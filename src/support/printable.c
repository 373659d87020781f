#include "support/printable.h"

#include "support/text.h"

// Returns the length of the UTF-8 character at `at`. Returns 0 if the character is invalid, is a
// control character, reorders text, or is forbidden in XML.
static size_t character_length(const unsigned char *at) {
  if (*at < 0x80)
    return (*at >= ' ' && *at != 0x7f) || *at == '\n' || *at == '\t';
  size_t length = *at >= 0xf8 ? 0 : *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : *at >= 0xc0 ? 2 : 0;
  // This table has the least code for each length. It rejects overlong encodings, and the control
  // characters from U+0080 to U+009F.
  static const uint32_t least[] = {1, 0, 0xa0, 0x800, 0x10000};
  uint32_t code = length ? *at & (0x7fU >> length) : 0;
  for (size_t i = 1; i < length; i++) {
    if ((at[i] & 0xc0) != 0x80)
      return 0;
    code = code << 6 | (at[i] & 0x3fU);
  }
  bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  bool is_reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return code < least[length] || code > 0x10ffff || is_reserved || reorders_text ? 0 : length;
}

char *printable(const char *bytes) {
  struct text text = {0};
  while (*bytes) {
    size_t length = character_length((const unsigned char *)bytes);
    if (length)
      text_append(&text, bytes, length);
    else
      text_format(&text, "\\x%02x", (unsigned char)*bytes);
    bytes += length ? length : 1;
  }
  return text_take(&text);
}

bool starts_log_command(const char *at) {
  return starts_with(at, "##[") || starts_with(at, "##vso[");
}

char *printable_in_log(const char *bytes) {
  FREED char *safe = printable(bytes);
  struct text text = {0};
  bool is_indent = true; // Any character beyond ASCII may be a blank, so it counts as indentation.
  for (const char *at = safe; *at; at++) {
    if (starts_log_command(at) || (is_indent && starts_with(at, "::")))
      text_format(&text, "\\x%02x", *at);
    else
      text_append(&text, at, 1);
    is_indent =
        *at == '\n' || (is_indent && ((unsigned char)*at <= ' ' || (unsigned char)*at >= 0x80));
  }
  return text_take(&text);
}
