// Reads arbitrary bytes, such as a compiler's output, as lines that are C strings of bounded
// length.
#pragma once

#include "support/text.h"

// The limit leaves room for the longest mangled C++ names. The rest of a longer line is skipped.
enum { LINE_LIMIT = 1 << 16 };

struct lines {
  const char *start; // The start of the line that was read last.
  const char *next;
  const char *end;
  struct text line;
};

struct lines lines_open(const char *bytes, size_t length);
// Returns the next line, or NULL at the end. The line has no LF, CRLF or colour codes, and its NULs
// are turned into '?'. The caller may edit the line, which lasts until the next call.
char *lines_next(struct lines *lines);
// Returns a copy of the line that begins at `start`, which is an earlier value of `lines->start` or
// `lines->next`. Returns an empty string if `start` is NULL.
char *lines_copy(const struct lines *lines, const char *start);
void lines_close(struct lines *lines);

// Removes the blanks at the end in place, and returns the first character that is not blank.
char *line_trim(char *line);
// Whether this is the "Program arguments:" line of a stack dump. That line repeats the command, and
// so may hold any word of the user's.
bool line_is_command(const char *line);
