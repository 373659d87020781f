#include "cli/output_names.h"

#include "format/formats.h"
#include "input/load.h"
#include "report/report.h"
#include "support/file.h"

#include <string.h>

// Returns the length of the path without ".gz", and without the ending of a format or of bitcode.
static size_t length_before_ending(const char *path) {
  FREED char *plain = xstrndup(path, strlen(path) - (ends_with(path, ".gz") ? strlen(".gz") : 0));
  const char *ending = ends_with(plain, ".bc") ? ".bc" : "";
  for (size_t i = 0; i < FORMAT_COUNT; i++)
    if (ends_with(plain, formats[i]->form->ending))
      ending = formats[i]->form->ending;
  return strlen(plain) - strlen(ending);
}

char *output_result(const struct options *options, const char *ending, size_t number) {
  FREED char *stem = options->build ? NULL : input_stem(options->inputs.items[0]);
  char *path = options->output ? xstrdup(options->output)
               : stem          ? xformat("%s.reduced%s", stem, ending)
                               : xformat("reduced%s", ending);
  // All results go into the one stream or device. A folder keeps its name too, and is refused
  // later.
  if (!number || strcmp(path, "-") == 0 || file_is_special(path))
    return path;
  size_t length = length_before_ending(path);
  replace_string(&path, xformat("%.*s.%zu%s", (int)length, path, number, path + length));
  return path;
}

char *output_report(const struct options *options, size_t number) {
  return number ? xformat("%s/%zu", options->report, number) : xstrdup(options->report);
}

struct list outputs_of_command(const struct options *options) {
  enum { MOST_RESULTS = 256 };
  struct list paths = {0};
  if (options->json)
    list_add(&paths, options->json);
  // Neither the number of results nor their format is known before the command has run, so every
  // likely name is listed.
  for (size_t number = 0; number <= (options->all ? MOST_RESULTS : 0); number++) {
    for (size_t i = 0; i < FORMAT_COUNT; i++)
      list_adopt(&paths, output_result(options, formats[i]->form->ending, number));
    FREED char *folder = options->report ? output_report(options, number) : NULL;
    if (folder)
      report_list_paths(folder, &paths);
  }
  return paths;
}
