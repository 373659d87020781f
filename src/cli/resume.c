#include "cli/resume.h"

#include "input/gunzip.h"
#include "report/result_file.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/lookalikes.h"
#include "syntax/tokens.h"

#include <ctype.h>
#include <string.h>

static bool says_what_to_keep(const struct options *options) {
  return options->settings.asks_for_failure || options->output_patterns.count ||
         options->scripts.count || options->worse || options->wrong_code || options->all ||
         options->matrix;
}

// Returns the words of the KEEP line among the file's opening comments, or NULL. That line is a
// JSON array of options. `has_line` tells a line that is not valid from a missing one.
static json_t *read_keep_line(const char *path, bool *has_line) {
  FREED_BY(text_free) struct text start = {0};
  // A pipe would lose the bytes that are read here.
  path = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
  if (file_is_special(path))
    return NULL;
  gunzip_start(path, &start);
  lookalikes_replace(&start);
  FOR_LINES(line, start.data) {
    if (!strchr(";#\n", *line))
      break;
    const char *words = after_prefix(line + 1, KEEP_COMMENT "[");
    *has_line = words && *line != '\n';
    if (*has_line)
      return json_loadb(words - 1, strcspn(words - 1, "\n"), 0, NULL);
  }
  return NULL;
}

// A file is data, so it may name a release for --good, but no program.
static bool take_option(struct options *options, const char *name, const char *value) {
  if (!name || !value)
    return false;
  if (strcmp(name, "--output-regex") == 0) {
    list_add(&options->output_patterns, value);
    return true;
  }
  list_add(&options->resumed_values, value);
  value = options->resumed_values.items[options->resumed_values.count - 1];
  if (strcmp(name, "--worse") == 0) {
    options->worse = value;
    return true;
  }
  if (strcmp(name, "--good") != 0 || !isdigit((unsigned char)*value) || strchr(value, '/'))
    return false;
  options->good_name = options->good_name ? options->good_name : value;
  return true;
}

bool resume_from_header(struct options *options, char **error) {
  if (options->subcommand > SUBCOMMAND_CHECK || options->inputs.count != 1 ||
      says_what_to_keep(options))
    return true;
  bool has_line = false;
  json_t *words = read_keep_line(options->inputs.items[0], &has_line);
  bool ok = words || !has_line;
  for (size_t i = 0; ok && i < json_array_size(words); i++) {
    const char *name = json_string_value(json_array_get(words, i));
    if (name && strcmp(name, "--wrong-code") == 0)
      options->wrong_code = true;
    else
      ok = take_option(options, name, json_string_value(json_array_get(words, ++i)));
  }
  json_decref(words);
  return ok || FAIL(error,
                    "%s: the KEEP line of its header is not valid; delete that line, or give the "
                    "options yourself",
                    options->inputs.items[0]);
}
