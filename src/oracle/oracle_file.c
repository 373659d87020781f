// An oracle file is made of "key = value" lines and # comments.
#include "oracle/oracle_file.h"
#include "diagnostics/lines.h"
#include "support/error.h"
#include "support/file.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#define EXTENSION ".oracle"

enum { FILE_LIMIT = 1 << 20 };

struct oracle_reader {
  struct oracle *oracle;
  struct text kinds; // The values of all `kind` lines, which are alternatives.
  struct text description;
  bool has_key;
};

static bool read_kind(struct oracle_reader *reader, const char *value, char **error) {
  // The kinds are checked here, so that a mistake is reported with its line number.
  struct oracle *scratch = oracle_create();
  bool ok = oracle_add_kinds(scratch, value, error);
  oracle_free(scratch);
  text_format(&reader->kinds, " %s", value);
  return ok;
}

static bool read_value(struct oracle_reader *reader, const char *key, const char *value,
                       char **error) {
  if (strcmp(key, "version") == 0)
    return strcmp(value, "1") == 0 ||
           FAIL(error, "format version \"%s\" is unknown; this program reads version 1", value);
  if (strcmp(key, "kind") == 0)
    return read_kind(reader, value, error);
  if (strcmp(key, "match") == 0)
    return oracle_add_match(reader->oracle, value, error);
  if (strcmp(key, "regex") == 0)
    return oracle_add_regex(reader->oracle, value, error);
  if (strcmp(key, "reject") == 0)
    return oracle_add_reject(reader->oracle, value, error);
  // read_line() has checked the key, so only `description` is left. Its lines are joined.
  text_format(&reader->description, "%s%s", reader->description.length ? " " : "", value);
  return true;
}

// Browsers and word processors put no-break spaces where a plain space was typed.
static void replace_no_break_spaces(char *line) {
  char *out = line;
  for (const char *next = line; *next; next++) {
    bool no_break = starts_with(next, "\xc2\xa0");
    next += no_break;
    *out++ = (char)(no_break ? ' ' : *next);
  }
  *out = '\0';
}

static bool read_line(struct oracle_reader *reader, char *line, char **error) {
  replace_no_break_spaces(line);
  line = line_trim(line);
  if (!*line || *line == '#')
    return true;
  char *equals = strchr(line, '=');
  if (!equals)
    return FAIL(error, "expected \"key = value\" or a # comment");
  *equals = '\0';
  const char *key = line_trim(line), *value = line_trim(equals + 1);
  reader->has_key = true;
  static const char names[] = "version, description, kind, match, regex, reject";
  FREED_BY(list_free) struct list keys = list_split(names, ", ");
  if (!list_contains(&keys, key))
    return FAIL(error, "unknown key \"%s\"; the keys are %s", key, names);
  return *value ? read_value(reader, key, value, error) : FAIL(error, "%s has no value", key);
}

// Reads all lines of an oracle file. An error starts with `origin` and the line number.
static bool read_text(struct oracle_reader *reader, const char *text, size_t length,
                      const char *origin, char **error) {
  // The two pairs of bytes are the byte order marks of UTF-16.
  if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                      memchr(text, '\0', length)))
    return FAIL(error, "%s:1: is UTF-16 or binary; save it as UTF-8", origin);
  FREED_BY(lines_close) struct lines lines = lines_open(text, length);
  // Some editors start a UTF-8 file with a byte order mark, which is skipped.
  if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
    lines.next += 3;
  FREED char *reason = NULL;
  char *line;
  size_t number = 0;
  bool ok = true;
  while (ok && (line = lines_next(&lines))) {
    number++;
    // lines_next() cuts a line at LINE_LIMIT, and a cut pattern would mean something else.
    ok = lines.line.length < LINE_LIMIT ? read_line(reader, line, &reason)
                                        : FAIL(&reason, "the line is too long");
  }
  if (!ok)
    *error = xformat("%s:%zu: %s", origin, number, reason);

  // An empty file would accept every failure, which is unlikely to be what was meant.
  return ok && (reader->has_key || FAIL(error, "%s:1: has no \"key = value\" line", origin));
}

bool oracle_add_text(struct oracle *oracle, const char *text, size_t length, const char *origin,
                     char **error) {
  struct oracle_reader reader = {.oracle = oracle};
  // The `kind` lines become one condition. As separate conditions, they would all have to hold.
  bool ok = read_text(&reader, text, length, origin, error) &&
            (!reader.kinds.length || oracle_add_kinds(oracle, reader.kinds.data, error));
  text_free(&reader.kinds);
  text_free(&reader.description);
  return ok;
}

static bool add_file(struct oracle *oracle, const char *path, char **error) {
  FREED_BY(text_free) struct text content = {0};
  return file_read(path, FILE_LIMIT, &content, error) &&
         oracle_add_text(oracle, content.data, content.length, path, error);
}

// Returns the description in an oracle file. A file that cannot be read is still listed, so its
// error takes the place of the description.
static char *describe(const char *path) {
  struct oracle_reader reader = {.oracle = oracle_create()};
  FREED_BY(text_free) struct text content = {0};
  char *description = NULL;
  if (file_read(path, FILE_LIMIT, &content, &description) &&
      read_text(&reader, content.data, content.length, path, &description))
    description = text_take(&reader.description);
  text_free(&reader.kinds);
  text_free(&reader.description);
  oracle_free(reader.oracle);
  return description;
}

// Lists the sorted names of the oracle files in `folder`, without their extension.
static void list_names(const char *folder, struct list *names) {
  DIR *directory = opendir(folder);
  if (!directory)
    return;
  for (const struct dirent *entry; (entry = readdir(directory));)
    if (*entry->d_name != '.' && ends_with(entry->d_name, EXTENSION))
      list_adopt(names, xstrndup(entry->d_name, strlen(entry->d_name) - strlen(EXTENSION)));
  closedir(directory);
  list_sort(names);
}

void oracle_list(const char *folder, struct list *names, struct list *descriptions) {
  list_names(folder, names);
  for (size_t i = 0; i < names->count; i++) {
    FREED char *path = xformat("%s/%s" EXTENSION, folder, names->items[i]);
    list_adopt(descriptions, describe(path));
  }
}

static bool fail_unknown_name(const char *name, const char *folder, char **error) {
  FREED_BY(list_free) struct list names = {0};
  list_names(folder, &names);
  FREED char *known = list_join(&names, ", ");
  *error = names.count ? xformat("unknown oracle \"%s\"; the names are %s. To look for one word, "
                                 "use --match",
                                 name, known)
                       : xformat("unknown oracle \"%s\": there are no oracles in %s", name, folder);
  return false;
}

static bool has_blank_between_words(const char *argument) {
  FREED_BY(list_free) struct list pieces = list_split(argument, " \t");
  return pieces.count > 1;
}

bool oracle_add(struct oracle *oracle, const char *argument, const char *folder, char **error) {
  FREED char *named = xformat("%s/%s" EXTENSION, folder, argument);
  bool has_slash = strchr(argument, '/') != NULL;
  // Named oracles come first, so that a folder called "crash" in the user's directory does not hide
  // the oracle of that name.
  if (!has_slash && access(named, F_OK) == 0)
    return add_file(oracle, named, error);
  // Several words that name no file are words to match. A single word is not, because it is more
  // likely a misspelled name.
  if (access(argument, F_OK) != 0 && !ends_with(argument, EXTENSION) &&
      has_blank_between_words(argument))
    return oracle_add_match(oracle, argument, error);
  if (has_slash || ends_with(argument, EXTENSION) || access(argument, F_OK) == 0)
    return add_file(oracle, argument, error);
  return fail_unknown_name(argument, folder, error);
}
