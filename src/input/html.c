#include "input/html.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Only these tags are replaced. Other words in angle brackets stay, because mail archives do not
// escape <4 x i32> or <i8 1, i8 2>.
static const struct tag {
  const char *name, *replacement;
  bool hides_content;
} tags[] = {
    {"pre", "\f```\f", false}, {"code", "", false},      {"span", "", false},
    {"a", "", false},          {"b", "", false},         {"i", "", false},
    {"em", "", false},         {"strong", "", false},    {"tt", "", false},
    {"font", "", false},       {"wbr", "", false},       {"br", "\f", false},
    {"p", "\f", false},        {"div", "\f", false},     {"li", "\f", false},
    {"tr", "\f", false},       {"td", "", false},        {"table", "\f", false},
    {"body", "\f", false},     {"html", "\f", false},    {"blockquote", "\f", false},
    {"details", "\f", false},  {"summary", "\f", false}, {"script", "", true},
    {"style", "", true},       {"title", "", true},
};

static const struct {
  const char *name, *replacement;
} entities[] = {{"&lt;", "<"},    {"&gt;", ">"},    {"&amp;", "&"},    {"&quot;", "\""},
                {"&apos;", "'"},  {"&nbsp;", " "},  {"&ndash;", "-"},  {"&mdash;", "-"},
                {"&lsquo;", "'"}, {"&rsquo;", "'"}, {"&ldquo;", "\""}, {"&rdquo;", "\""},
                {"&grave;", "`"}};

bool html_is_page(const char *text) {
  static const char *const signs[] = {"</pre>", "</html>", "</body>", "</p>", "</code>", "</div>"};
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (strcasestr(text, signs[i]))
      return true;
  return false;
}

static const struct tag *find_tag(const char *name) {
  for (size_t i = 0; i < COUNT_OF(tags); i++) {
    size_t length = strlen(tags[i].name);
    if (strncasecmp(name, tags[i].name, length) == 0 && name[length] &&
        strchr(" \t\n/>", name[length]))
      return &tags[i];
  }
  return NULL;
}

static const char *end_of_tag(const char *next) {
  for (; *next && *next != '>'; next++)
    if (*next == '=' && (next[1] == '"' || next[1] == '\''))
      next = strchrnul(next + 2, next[1]) - 1;
  return next + (*next != '\0');
}

static const char *end_of_element(const char *next, const struct tag *tag) {
  while (*next && !(starts_with(next, "</") && find_tag(next + 2) == tag))
    next++;
  return end_of_tag(next);
}

// Appends the replacement of the tag at `start`, and returns the text after the tag. Returns NULL
// if the tag is not known.
static const char *read_tag(const char *start, struct text *text) {
  bool closes = start[1] == '/';
  const struct tag *tag = find_tag(start + 1 + closes);
  if (!tag)
    return NULL;
  const char *end = tag->hides_content && !closes ? end_of_element(start, tag) : end_of_tag(start);
  // The newlines in what is skipped stay, so that later lines keep their numbers.
  for (; start < end; start++)
    text_append(text, "\n", *start == '\n');
  // A line break beside a newline would add a line that the file does not have.
  bool follows_newline = text->length && text->data[text->length - 1] == '\n';
  if (*end != '\n' || strcmp(tag->replacement, "\f") != 0)
    text_add(text, tag->replacement + (follows_newline && *tag->replacement == '\f'));
  return end;
}

static void add_utf8(struct text *text, unsigned long code) {
  static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
  int extra = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *text_extend(text, 1) = (char)(leads[extra] | code >> 6 * extra);
  while (extra--)
    *text_extend(text, 1) = (char)(0x80 | (code >> 6 * extra & 0x3f));
}

// Appends the character of an entity such as "&lt;" or "&#60;", and returns the text after it.
// Returns NULL if no known entity starts here.
static const char *read_entity(const char *start, struct text *text) {
  for (size_t i = 0; i < COUNT_OF(entities); i++)
    if (starts_with(start, entities[i].name)) {
      text_add(text, entities[i].replacement);
      return start + strlen(entities[i].name);
    }
  if (start[1] != '#')
    return NULL;
  bool is_hex = tolower((unsigned char)start[2]) == 'x';
  char *end;
  unsigned long code = strtoul(start + 2 + is_hex, &end, is_hex ? 16 : 10);
  if (*end != ';' || code == 0 || code > 0x10ffff)
    return NULL;
  // An encoded newline is no line of the file, so it becomes a form feed, as a tag's line break
  // does.
  add_utf8(text, code == '\n' ? '\f' : code);
  return end + 1;
}

void html_to_text(const char *page, struct text *text) {
  text_add(text, "");
  while (*page) {
    const char *after = NULL;
    if (*page == '<')
      after = read_tag(page, text);
    else if (*page == '&')
      after = read_entity(page, text);
    if (!after) {
      after = page + 1 + strcspn(page + 1, "<&");
      text_append(text, page, (size_t)(after - page));
    }
    page = after;
  }
}
