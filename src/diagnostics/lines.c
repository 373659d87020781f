#include "diagnostics/lines.h"

#include <string.h>

struct lines lines_open(const char *bytes, size_t length) {
  const char *first = bytes ? bytes : "";
  return (struct lines){.start = first, .next = first, .end = first + length};
}

// A build of LLVM with assertions colours the nodes that it dumps, even when it writes to a file.
static void remove_colours(struct text *line) {
  char *out = strstr(line->data, "\033[");
  if (!out)
    return;
  for (const char *in = out; *in;) {
    if (colour_code_length(in))
      in += colour_code_length(in);
    else
      *out++ = *in++;
  }
  text_truncate(line, (size_t)(out - line->data));
}

char *lines_next(struct lines *lines) {
  if (lines->next == lines->end)
    return NULL;
  lines->start = lines->next;
  const char *newline = memchr(lines->start, '\n', (size_t)(lines->end - lines->start));
  lines->next = newline ? newline + 1 : lines->end;

  size_t length = (size_t)((newline ? newline : lines->end) - lines->start);
  if (length && lines->start[length - 1] == '\r')
    length--;
  if (length > LINE_LIMIT)
    length = LINE_LIMIT;
  text_truncate(&lines->line, 0);
  text_append(&lines->line, lines->start, length);
  char *line = lines->line.data;
  // A NUL would hide the rest of the line from the string functions.
  for (size_t i = strlen(line); i < length; i += strlen(line + i))
    line[i] = '?';
  remove_colours(&lines->line);
  return line;
}

char *lines_copy(const struct lines *lines, const char *start) {
  struct lines again = lines_open(start, start ? (size_t)(lines->end - start) : 0);
  lines_next(&again);
  return text_take(&again.line);
}

void lines_close(struct lines *lines) {
  text_free(&lines->line);
}

char *line_trim(char *line) {
  size_t length = strlen(line);
  while (length && strchr(" \t\r", line[length - 1]))
    line[--length] = '\0';
  return line + strspn(line, " \t");
}

bool line_is_command(const char *line) {
  return starts_with(line + strspn(line, "0123456789. \t"), "Program arguments:");
}
