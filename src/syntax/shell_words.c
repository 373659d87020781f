#include "syntax/shell_words.h"

#include "support/text.h"
#include "syntax/lookalikes.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char blanks[] = " \t\n\r\f\v";

static const char *read_single_quoted(const char *next, struct text *word) {
  size_t length = strcspn(next, "'");
  text_append(word, next, length);
  return next + length + (next[length] != '\0');
}

static const char *read_double_quoted(const char *next, struct text *word) {
  for (; *next && *next != '"'; next++) {
    next += *next == '\\' && next[1] && strchr("\"\\$`", next[1]);
    text_append(word, next, 1);
  }
  return next + (*next != '\0');
}

// Reads the inside of $'...'. Only \xNN is decoded, as shell_quote() writes no other escape.
static const char *read_escaped(const char *next, struct text *word) {
  for (; *next && *next != '\''; next++) {
    char byte = *next;
    if (starts_with(next, "\\x") && isxdigit((unsigned char)next[2]) &&
        isxdigit((unsigned char)next[3])) {
      byte = (char)strtol((char[]){next[2], next[3], '\0'}, NULL, 16);
      next += 3;
    }
    text_append(word, &byte, byte != '\0');
  }
  return next + (*next != '\0');
}

// Returns the length of the bracketed group at `start`, or 0 if the word ends before the group
// does. Crash logs and people write -passes=function(gvn<pre;memdep>) without quotes.
static size_t bracketed_length(const char *start) {
  size_t depth = 0, length = 0;
  for (; start[length] && !strchr(blanks, start[length]); length++) {
    depth += start[length] == '<' || start[length] == '(';
    if ((start[length] == '>' || start[length] == ')') && --depth == 0)
      return length + 1;
  }
  return 0;
}

// Appends one word without its quotes and escapes, and returns the text after it. In the value of a
// flag, balanced brackets belong to the word and are not the shell's operators.
static const char *read_word(const char *next, struct text *word) {
  text_add(word, "");
  bool in_value = false;
  while (*next && !strchr(blanks, *next)) {
    size_t bracketed = in_value && strchr("<(", *next) ? bracketed_length(next) : 0;
    if (bracketed) {
      text_append(word, next, bracketed);
      next += bracketed;
    } else if (strchr("|&;<>()", *next)) {
      break;
    } else if (*next == '\'') {
      next = read_single_quoted(next + 1, word);
    } else if (*next == '"') {
      next = read_double_quoted(next + 1, word);
    } else if (starts_with(next, "$'")) {
      next = read_escaped(next + 2, word);
    } else {
      // A backslash before a letter separates the folders of a Windows path.
      next += *next == '\\' && next[1] && !isalnum((unsigned char)next[1]);
      in_value |= *next == '=' && *word->data == '-';
      text_append(word, next++, 1);
    }
  }
  return next;
}

// Returns the length of a redirection operator such as `<`, `2>>`, `2>&` or `&>`, or 0.
static size_t redirection_length(const char *start) {
  size_t source = *start == '&' ? 1 : strspn(start, "0123456789");
  size_t arrows = strspn(start + source, "<>");
  return arrows ? source + arrows + (start[source + arrows] == '&') : 0;
}

const char *shell_words_read(const char *line, struct list *words) {
  for (line += strspn(line, blanks); *line; line += strspn(line, blanks)) {
    if (*line == '#')
      return line + strlen(line);
    size_t redirection = redirection_length(line);
    if (!redirection && strchr("|&;()", *line))
      return line + 1;
    // The word after a redirection names its file, so that word is read and dropped.
    line += redirection;
    FREED_BY(text_free) struct text word = {0};
    line = read_word(line + strspn(line, blanks), &word);
    if (!redirection)
      list_adopt(words, text_take(&word));
  }
  return line;
}

static bool is_plain(char byte) {
  return isalnum((unsigned char)byte) || (byte && strchr("-+=_.,:/@", byte));
}

// Returns how many bytes at `next` need an escape, because they would break the line, act as a
// command to a terminal, or be replaced as a lookalike.
static size_t unprintable_length(const char *next) {
  const struct lookalike *lookalike = lookalike_at(next);
  return lookalike ? strlen(lookalike->bytes) : (unsigned char)*next < ' ' || *next == 0x7f;
}

// Appends the next piece of a word in quoted form, and returns the rest of the word.
static const char *quote_piece(const char *next, struct text *quoted) {
  size_t unprintable = unprintable_length(next);
  if (unprintable) {
    while (unprintable--)
      text_format(quoted, "$'\\x%02x'", (unsigned char)*next++);
    return next;
  }
  if (*next == '\'') {
    text_add(quoted, "\"'\"");
    return next + 1;
  }
  // A piece ends after each % and #, so that lit finds no %s or %%, and a CI runner finds no ##[.
  size_t length = 1;
  while (!strchr("%#", next[length - 1]) && next[length] != '\'' &&
         !unprintable_length(next + length))
    length++;
  text_format(quoted, "'%.*s'", (int)length, next);
  return next + length;
}

char *shell_quote(const char *word) {
  size_t plain = 0, name = strcspn(word, "=");
  while (is_plain(word[plain]))
    plain++;
  if (!word[plain])
    return xstrdup(plain ? word : "''");
  struct text quoted = {0};
  // A plain "-name=" stays outside the quotes, where it is easier to read.
  text_append(&quoted, word, name < plain ? name + 1 : 0);
  for (const char *next = word + quoted.length; *next;)
    next = quote_piece(next, &quoted);
  return text_take(&quoted);
}

char *shell_line(const char *program, const struct list *arguments) {
  FREED_BY(list_free) struct list words = {0};
  list_adopt(&words, shell_quote(program));
  for (size_t i = 0; i < arguments->count; i++)
    list_adopt(&words, shell_quote(arguments->items[i]));
  return list_join(&words, " ");
}
