#include "cli/output_paths.h"

#include "cli/output_names.h"
#include "format/formats.h"
#include "report/report.h"
#include "support/error.h"
#include "support/file.h"

#include <string.h>
#include <unistd.h>

bool path_is_standard_output(const char *path) {
  return path && strcmp(path, "-") == 0;
}

// Before the input is read, its format is taken to be IR.
static const struct file_form *form_of(const struct input_run *run) {
  const struct format *format = run->pipeline.input.format;
  return (format ? format : formats[0])->form;
}

char *path_of_result(const struct input_run *run, size_t number) {
  return output_result(run->invocation->options, form_of(run)->ending, number);
}

char *path_of_report(const struct input_run *run, size_t number) {
  return output_report(run->invocation->options, number);
}

// Checks that neither -o nor --json names this file of the report. As an exception, -o may name the
// report's reduced.ll, and --json its result.json.
static bool check_no_clash_with_report(struct input_run *run, const char *path) {
  const struct options *options = run->invocation->options;
  FREED char *reduced = xformat("/reduced%s", form_of(run)->ending);
  // Until the input is read, its format is not known, so any ending may be the result's.
  bool may_be_result = ends_with(path, reduced) ||
                       (!run->pipeline.input.module.data && strstr(basename(path), "reduced."));
  const char *claims[] = {may_be_result ? NULL : options->output,
                          ends_with(path, "/result.json") ? NULL : options->json};
  for (size_t i = 0; i < COUNT_OF(claims); i++)
    if (claims[i] && file_same_destination(claims[i], path))
      return FAIL(&run->error, "%s is a file of the report; choose another name", path);
  return true;
}

// Checks that every file which the report may have can be written, and is no input or other output.
static bool check_report(struct input_run *run, size_t number) {
  const char *top = run->invocation->options->report;
  if (!top || run->error)
    return !run->error;
  FREED char *folder = path_of_report(run, number);
  FREED_BY(list_free) struct list paths = {0};
  report_list_paths(folder, &paths);
  bool ok = folder_create(folder, &run->error);
  for (size_t i = 0; ok && i < paths.count; i++)
    ok = input_run_check_output(run, paths.items[i]) &&
         check_no_clash_with_report(run, paths.items[i]);
  if (number)
    rmdir(folder); // This removes only an empty folder, and pipeline_report() creates it again.
  return ok;
}

bool paths_check(struct input_run *run, size_t number) {
  const char *json = run->invocation->options->json;
  FREED char *path = path_of_result(run, number);
  if (json && file_same_destination(path, json) && !file_same(path, "/dev/null") && !run->error) {
    run->error =
        xformat("the result and --json cannot both go to %s; choose another name for one of them",
                path_is_standard_output(path) ? "standard output" : path);
    run->writes_json = false;
  }
  // A result in another format, such as MIR, must not get a name under which tools would read it as
  // IR.
  static const char *const of_ir[] = {"*.ll", "*.bc", "*.ll.gz", "*.bc.gz"};
  if (form_of(run) != &ir_form && MATCHES_ANY(of_ir, path) && !run->error)
    run->error = xformat("cannot write %s to %s; choose a name that ends in %s", form_of(run)->name,
                         path, form_of(run)->ending);
  return check_report(run, number) && input_run_check_output(run, path);
}
