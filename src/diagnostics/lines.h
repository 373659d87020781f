// Arbitrary bytes, read as lines that are C strings of bounded length.
#pragma once

#include "support/text.h"

// Room for the longest mangled C++ names. The rest of a longer line is passed over.
enum { LINE_LIMIT = 1 << 16 };

struct lines {
  const char *start; // of the line last read
  const char *next;
  const char *end;
  struct text line;
};

struct lines lines_open(const char *bytes, size_t length);
// The next line without its LF or CRLF and colours, NULs turned into '?'; NULL at the end. The
// caller may edit it, and it lasts until the next call.
char *lines_next(struct lines *lines);
// A copy of the line that begins at `start`, which is an earlier value of `start` or `next`.
char *lines_copy(const struct lines *lines, const char *start);
void lines_close(struct lines *lines);

// Removes the blanks at the end in place, and returns the first character that is not blank.
char *line_trim(char *line);
// Whether this is the line of a crash report that repeats the command, and so any word of the
// user's.
bool line_is_command(const char *line);
