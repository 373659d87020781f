#include "cli/output_paths.h"

#include "input/load.h"
#include "report/report.h"
#include "support/error.h"
#include "support/file.h"

#include <string.h>
#include <unistd.h>

bool path_is_standard_output(const char *path) {
  return path && strcmp(path, "-") == 0;
}

char *path_of_result(const struct input_run *run, size_t number) {
  static const char *const endings[] = {".ll.gz", ".bc.gz", ".mir.gz", ".ll",
                                        ".bc",    ".mir",   ".gz",     ""};
  const char *given = run->invocation->options->output;
  FREED char *stem = input_stem(run->path);
  const char *form = run->input.is_mir ? "mir" : "ll";
  char *path = given                             ? xstrdup(given)
               : run->invocation->options->build ? xformat("reduced.%s", form)
                                                 : xformat("%s.reduced.%s", stem, form);
  if (!number || path_is_standard_output(path))
    return path;
  const char *const *ending = endings;
  while (!ends_with(path, *ending))
    ending++;
  int length = (int)(strlen(path) - strlen(*ending));
  replace_string(&path, xformat("%.*s.%zu%s", length, path, number, *ending));
  return path;
}

char *path_of_report(const struct input_run *run, size_t number) {
  const char *folder = run->invocation->options->report;
  return number ? xformat("%s/%zu", folder, number) : xstrdup(folder);
}

// The report has its own reduced.ll and result.json, which -o and --json may name as well.
static bool check_unclaimed(struct input_run *run, const char *path) {
  const struct options *options = run->invocation->options;
  const char *claims[] = {ends_with(path, run->input.is_mir ? "/reduced.mir" : "/reduced.ll") ||
                                  (!run->input.module.data && strstr(basename(path), "reduced."))
                              ? NULL
                              : options->output,
                          ends_with(path, "/result.json") ? NULL : options->json};
  for (size_t i = 0; i < COUNT_OF(claims); i++)
    if (claims[i] && file_same_destination(claims[i], path))
      return FAIL(&run->error, "%s is a file of the report; choose another name", path);
  return true;
}

static bool check_report(struct input_run *run, size_t number) {
  const char *top = run->invocation->options->report;
  if (!top || run->error)
    return !run->error;
  FREED char *folder = path_of_report(run, number);
  FREED_BY(list_free) struct list paths = {0};
  report_list_paths(folder, &paths);
  bool ok = folder_create(folder, &run->error);
  for (size_t i = 0; ok && i < paths.count; i++)
    ok = input_run_check_output(run, paths.items[i]) && check_unclaimed(run, paths.items[i]);
  if (number)
    rmdir(folder); // if it is empty; report_write() creates it again
  return ok;
}

bool paths_check(struct input_run *run, size_t number) {
  const char *json = run->invocation->options->json;
  FREED char *path = path_of_result(run, number);
  if (json && file_same_destination(path, json) && !file_same(path, "/dev/null") && !run->error) {
    run->error = xformat("the result and --json cannot both go to %s",
                         path_is_standard_output(path) ? "standard output" : path);
    run->writes_json = false;
  }
  static const char *const of_ir[] = {"*.ll", "*.bc", "*.ll.gz", "*.bc.gz"};
  if (run->input.is_mir && MATCHES_ANY(of_ir, path) && !run->error)
    run->error = xformat("cannot write MIR to %s; choose a name that ends in .mir", path);
  return check_report(run, number) && input_run_check_output(run, path);
}
