#include "syntax/prose.h"

#include "support/printable.h"

#include <ctype.h>
#include <string.h>

char *prose_one_line(const char *bytes) {
  char *line = printable(bytes);
  for (char *at = line; (at = strpbrk(at, "\n\t"));)
    *at = ' ';
  return line;
}

char *prose_escape(const char *bytes) {
  FREED char *line = prose_one_line(bytes);
  struct text text = {0};
  for (const char *at = line; *at; at++) {
    bool is_inside_word =
        at > line && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);
    bool starts_link = starts_with(at, "://") || (at - line >= 3 && starts_with(at - 3, "www."));
    if (strchr("\\`*[]<>|&~$", *at) || (*at == '_' && !is_inside_word) || starts_link)
      text_add(&text, "\\");
    text_append(&text, at, 1);
    // A bug tracker would notify @name and link #12 even behind a backslash, so add a zero-width
    // space.
    if (strchr("@#", *at) && isalnum((unsigned char)at[1]))
      text_add(&text, "&#8203;");
  }
  return text_take(&text);
}

// Returns a run of at least `least` backticks that is longer than any such run in the bytes.
static char *backticks_around(const char *bytes, size_t least) {
  for (const char *at = bytes; (at = strchr(at, '`')); at += strspn(at, "`"))
    if (strspn(at, "`") >= least)
      least = strspn(at, "`") + 1;
  return memset(xcalloc(least + 1, 1), '`', least);
}

char *prose_code(const char *bytes) {
  FREED char *line = prose_one_line(bytes), *ticks = backticks_around(line, 1);
  // Spaces keep a backtick of the text from joining the delimiters. Markdown does not show them.
  const char *space = ticks[1] ? " " : "";
  return xformat("%s%s%s%s%s", ticks, space, line, space, ticks);
}

void prose_append_block(struct text *text, const char *language, const char *bytes) {
  FREED char *safe = printable(bytes), *fence = backticks_around(safe, 3);
  text_format(text, "%s%s\n%s%s%s\n", fence, language, safe, ends_with(safe, "\n") ? "" : "\n",
              fence);
}

// Returns the last component of the path that starts at `path`. A folder's name may hold a space,
// so the path goes on while the next word has a slash in it and is not a flag.
static const char *last_component(const char *path) {
  static const char stops[] = " \t\n'\"`(),";
  const char *end = path + strcspn(path, stops);
  while (*end == ' ' && !strchr("/-", end[1]) && memchr(end + 1, '/', strcspn(end + 1, stops)))
    end += 1 + strcspn(end + 1, stops);
  return (const char *)memrchr(path, '/', (size_t)(end - path)) + 1;
}

char *prose_without_paths(const char *bytes) {
  struct text text = {0};
  for (const char *at = bytes; *at;) {
    // A path is a word that starts with "/", "./", "../" or "~/".
    const char *slash = at + strspn(at, ".~");
    bool starts_word = at == bytes || strchr(" \t\n'\"`(=,@", at[-1]);
    if (starts_word && *slash == '/' &&
        (isalnum((unsigned char)slash[1]) || slash[1] == '.' || slash[1] == '_'))
      at = last_component(at);
    else
      text_append(&text, at++, 1);
  }
  return text_take(&text);
}

void prose_add_clause(struct list *clauses, const char *opening, struct list *words,
                      const char *conjunction) {
  FREED char *joined = prose_join(words, conjunction);
  if (words->count)
    list_adopt(clauses, xformat("%s %s", opening, joined));
  list_free(words);
}

char *prose_join(const struct list *words, const char *conjunction) {
  struct text text = {0};
  for (size_t i = 0; i < words->count; i++) {
    if (i && i + 1 == words->count)
      text_format(&text, " %s ", conjunction);
    else if (i)
      text_add(&text, ", ");
    text_add(&text, words->items[i]);
  }
  return text_take(&text);
}
