// Oracle files: their format, and the folder of named ones.
#include "oracle/oracle_file.h"
#include "diagnostics/lines.h"
#include "support/error.h"
#include "support/file.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXTENSION ".oracle"

enum { FILE_LIMIT = 1 << 20 };

struct reader {
  struct oracle *oracle;
  struct text kinds; // of all `kind` lines, which are alternatives
  struct text description;
  bool has_key;
};

static bool read_version(struct reader *reader, const char *value, char **error) {
  (void)reader;
  return strcmp(value, "1") == 0 ||
         FAIL(error, "format version \"%s\" is unknown; this program reads version 1", value);
}

static bool read_description(struct reader *reader, const char *value, char **error) {
  (void)error;
  text_format(&reader->description, "%s%s", reader->description.length ? " " : "", value);
  return true;
}

static bool read_kind(struct reader *reader, const char *value, char **error) {
  // Checked now, so that a mistake is reported with its line.
  struct oracle *trial = oracle_create();
  bool ok = oracle_add_kinds(trial, value, error);
  oracle_free(trial);
  text_format(&reader->kinds, " %s", value);
  return ok;
}

static bool read_match(struct reader *reader, const char *value, char **error) {
  return oracle_add_match(reader->oracle, value, error);
}

static bool read_regex(struct reader *reader, const char *value, char **error) {
  return oracle_add_regex(reader->oracle, value, error);
}

static bool read_reject(struct reader *reader, const char *value, char **error) {
  return oracle_add_reject(reader->oracle, value, error);
}

static const struct {
  const char *name;
  bool (*read)(struct reader *reader, const char *value, char **error);
} keys[] = {
    {"version", read_version}, {"description", read_description},
    {"kind", read_kind},       {"match", read_match},
    {"regex", read_regex},     {"reject", read_reject},
};

// Browsers and word processors put them where a space was typed.
static void replace_no_break_spaces(char *line) {
  char *out = line;
  for (const char *next = line; *next; next++) {
    bool no_break = starts_with(next, "\xc2\xa0");
    next += no_break;
    *out++ = (char)(no_break ? ' ' : *next);
  }
  *out = '\0';
}

static bool read_line(struct reader *reader, char *line, char **error) {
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
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (strcmp(key, keys[i].name) == 0)
      return *value ? keys[i].read(reader, value, error) : FAIL(error, "%s has no value", key);

  FREED_BY(text_free) struct text known = {0};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    text_format(&known, "%s%s", i ? ", " : "", keys[i].name);
  *error = xformat("unknown key \"%s\"; the keys are %s", key, known.data);
  return false;
}

static bool read_text(struct reader *reader, const char *text, size_t length, const char *origin,
                      char **error) {
  if (length >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0 ||
                      memchr(text, '\0', length)))
    return FAIL(error, "%s:1: is UTF-16 or binary; save it as UTF-8", origin);
  struct lines lines = lines_open(text, length);
  if (length >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
    lines.next += 3;
  char *line, *reason = NULL;
  size_t number = 0;
  bool ok = true;
  while (ok && (line = lines_next(&lines))) {
    number++;
    ok = lines.line.length < LINE_LIMIT ? read_line(reader, line, &reason)
                                        : FAIL(&reason, "the line is too long");
  }
  lines_close(&lines);
  if (!ok)
    *error = xformat("%s:%zu: %s", origin, number, reason);
  free(reason);
  // An empty file would accept every failure, which is unlikely to be what was meant.
  return ok && (reader->has_key || FAIL(error, "%s:1: has no \"key = value\" line", origin));
}

bool oracle_add_text(struct oracle *oracle, const char *text, size_t length, const char *origin,
                     char **error) {
  struct reader reader = {.oracle = oracle};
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

// A file that cannot be read is still listed, with what is wrong in place of its description.
static char *describe(const char *path) {
  struct reader reader = {.oracle = oracle_create()};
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
  FREED_BY(list_free) struct list pieces = {0};
  list_add_split(&pieces, argument, " \t");
  return pieces.count > 1;
}

bool oracle_add(struct oracle *oracle, const char *argument, const char *folder, char **error) {
  FREED char *named = xformat("%s/%s" EXTENSION, folder, argument);
  bool has_slash = strchr(argument, '/') != NULL, ok;
  // Names come first: a folder called "crash" in the user's directory must not hide one.
  if (!has_slash && access(named, F_OK) == 0)
    ok = add_file(oracle, named, error);
  else if (access(argument, F_OK) != 0 && !ends_with(argument, EXTENSION) &&
           has_blank_between_words(argument))
    ok = oracle_add_match(oracle, argument, error);
  else if (has_slash || ends_with(argument, EXTENSION) || access(argument, F_OK) == 0)
    ok = add_file(oracle, argument, error);
  else
    ok = fail_unknown_name(argument, folder, error);
  return ok;
}
