#include "format/module_for_log.h"

#include "support/printable.h"
#include "support/text.h"
#include "syntax/tokens.h"

#include <string.h>

static bool is_harmless(const char *begin, const char *end) {
  FREED char *piece = xstrndup(begin, (size_t)(end - begin)), *safe = printable_in_log(piece);
  return strcmp(piece, safe) == 0;
}

// Escapes every byte that could be part of a command or of a control sequence.
static void add_escaped(struct text *text, const char *begin, const char *end,
                        const char *escape_prefix, const char *also_escaped) {
  for (const char *at = begin; at < end; at++) {
    unsigned char byte = (unsigned char)*at;
    if (byte < ' ' || byte >= 0x7f || byte == '#' || strchr(also_escaped, byte))
      text_format(text, "%s%02X", escape_prefix, byte);
    else
      text_append(text, at, 1);
  }
}

// Appends the plain or single-quoted YAML scalar at `begin`, and returns its end. An unsafe scalar
// is rewritten in double quotes, as only those allow escapes. Within single quotes, two quotes
// stand for one.
static const char *add_yaml_scalar(struct text *text, const char *begin, const char *line_end) {
  bool is_quoted = *begin == '\'';
  const char *end = is_quoted ? begin + 1 : line_end;
  while (end < line_end && (*end != '\'' || end[1] == '\''))
    end += *end == '\'' ? 2 : 1;
  const char *after = is_quoted && end < line_end ? end + 1 : end;
  if (is_harmless(begin, after)) {
    text_append(text, begin, (size_t)(after - begin));
    return after;
  }
  text_add(text, "\"");
  for (const char *at = begin + is_quoted; at < end; at += is_quoted && *at == '\'' ? 2 : 1)
    add_escaped(text, at, at + 1, "\\x", /*also_escaped=*/"\"\\");
  text_add(text, "\"");
  return after;
}

// Appends a line with its strings escaped. `is_yaml` is false for the IR section and the function
// bodies of MIR, which are YAML block scalars in which LLVM's own escapes apply.
static void add_line(struct text *text, const char *line, const char *end, bool is_yaml) {
  if (is_yaml && starts_with(line, "name:")) {
    const char *value = line + strlen("name:") + strspn(line + strlen("name:"), " ");
    text_append(text, line, (size_t)(value - line));
    line = *value == '"' ? value : add_yaml_scalar(text, value, end);
  }
  for (const char *at = line; at < end;) {
    const char *closing = *at == '"' ? memchr(at + 1, '"', (size_t)(end - at - 1)) : NULL;
    if (closing) {
      add_escaped(text, at, closing + 1, is_yaml ? "\\x" : "\\", /*also_escaped=*/"");
      at = closing + 1;
    } else if (is_yaml && *at == '\'') {
      at = add_yaml_scalar(text, at, end);
    } else {
      text_append(text, at++, 1);
    }
  }
}

// The unsafe bytes that remain after the loop are in comments, and printable_in_log() escapes them.
char *module_for_log(const char *module) {
  FREED_BY(text_free) struct text text = {0};
  bool is_mir = false, is_in_block = false;
  text_add(&text, "");
  FOR_LINES(line, module) {
    const char *end = strchrnul(line, '\n');
    is_mir |= starts_with(line, "---");
    bool is_outermost = *line != ' ' && line != end;
    // A YAML block scalar starts after an unindented line that ends in `|`, and lasts until the
    // next unindented line.
    is_in_block &= !is_outermost;
    if (is_harmless(line, end))
      text_append(&text, line, (size_t)(end - line));
    else
      add_line(&text, line, end, is_mir && !is_in_block);
    is_in_block |= is_outermost && end[-1] == '|';
    text_add(&text, *end ? "\n" : "");
  }
  return printable_in_log(text.data);
}
