#include "report/report.h"

#include "format/formats.h"
#include "report/hip_program.h"
#include "report/issue_markdown.h"
#include "report/issue_title.h"
#include "report/lit_test.h"
#include "report/matrix_table.h"
#include "report/regression_report.h"
#include "report/result_file.h"
#include "report/variants_text.h"
#include "report/wrong_code_report.h"
#include "support/error.h"
#include "support/file.h"
#include "syntax/lit.h"
#include "syntax/prose.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The files of a report, in the order in which they are written. Some names include the ending of a
// format, so such a file has one possible name for each format.
enum file {
  REDUCED,
  TEST,
  BEFORE_PASS,
  ORIGINAL,
  GOOD_OUTPUT,
  WORSE_OUTPUT,
  WRONG_OUTPUT,
  HIP_PROGRAM,
  MARKDOWN,
  FACTS,
  FILES
};
static const struct {
  const char *stem, *after_ending; // `after_ending` is NULL if the stem is the whole name.
} file_names[FILES] = {[REDUCED] = {"reduced", ""},
                       [TEST] = {"test", ""},
                       [BEFORE_PASS] = {"before-pass.mir", NULL},
                       [ORIGINAL] = {"original", ".gz"},
                       [GOOD_OUTPUT] = {"good.s", NULL},
                       [WORSE_OUTPUT] = {"worse.s", NULL},
                       [WRONG_OUTPUT] = {"wrong.s", NULL},
                       [HIP_PROGRAM] = {"confirm.hip", NULL},
                       [MARKDOWN] = {"report.md", NULL},
                       [FACTS] = {"result.json", NULL}};

// The names and contents of a report's files, except for result.json, in two parallel lists.
struct files {
  struct list names, contents;
};

static void files_free(struct files *files) {
  list_free(&files->names);
  list_free(&files->contents);
}

static char *name_of(enum file file, const struct file_form *form) {
  const char *after = file_names[file].after_ending;
  return xformat("%s%s%s", file_names[file].stem, after ? form->ending : "", after ? after : "");
}

// Adds a file, and takes ownership of `content`. Nothing is added if `content` is NULL.
static void add_file(struct files *files, enum file file, const struct command *command,
                     char *content) {
  if (!content)
    return;
  list_adopt(&files->names, name_of(file, command_form(command)));
  list_adopt(&files->contents, content);
}

void report_list_paths(const char *folder, struct list *paths) {
  for (enum file file = 0; file < FILES; file++) {
    for (size_t i = 0; i < (file_names[file].after_ending ? FORMAT_COUNT : 1); i++) {
      FREED char *name = name_of(file, formats[i]->form);
      list_adopt(paths, xformat("%s/%s", folder, name));
    }
  }
}

// Writes the file if this report has it, and otherwise removes what an earlier report has left
// there.
static bool write_or_remove_file(const char *path, const struct files *files, char **error) {
  for (size_t i = 0; i < files->names.count; i++)
    if (strcmp(strrchr(path, '/') + 1, files->names.items[i]) == 0)
      return file_replace(path, files->contents.items[i], strlen(files->contents.items[i]), error);
  return unlink(path) == 0 || errno == ENOENT || FAIL_ERRNO(error, "cannot remove %s", path);
}

// Writes the report's files, with `json` as result.json last of all. Frees `json`.
static bool write_files(const char *folder, const struct files *files, json_t *json, char **error) {
  FREED_BY(list_free) struct list paths = {0};
  report_list_paths(folder, &paths);
  const char *facts = paths.items[paths.count - 1];
  // The old result.json is renamed while the files are written, and not removed, so that the new
  // one can take over its permissions.
  FREED char *aside = xformat("%s/.result.json.unfinished", folder);
  bool ok =
      rename(facts, aside) == 0 || errno == ENOENT || FAIL_ERRNO(error, "cannot remove %s", facts);
  for (size_t i = 0; ok && i + 1 < paths.count; i++)
    ok = write_or_remove_file(paths.items[i], files, error);
  ok = ok && json_write_output(json_incref(json), aside, error) &&
       (rename(aside, facts) == 0 || FAIL_ERRNO(error, "cannot write %s", facts));
  json_decref(json);
  return ok;
}

// Removes the user's paths from every string in the JSON, except from the text of modules.
static void remove_paths(json_t *json) {
  const char *key;
  size_t index;
  json_t *member;
  json_object_foreach(json, key, member) {
    if (strcmp(key, "module") != 0)
      remove_paths(member);
  }
  json_array_foreach(json, index, member)
    remove_paths(member);
  if (json_is_string(json)) {
    FREED char *plain = prose_without_paths(json_string_value(json));
    json_string_set(json, plain);
  }
}

// Returns the text of a result's file with another RUN line: this command, without the user's
// paths.
static char *with_public_run_line(const char *result, const struct command *command) {
  FREED char *run = lit_public_run_line(command);
  return xformat("%s%s", run, strchr(result, '\n'));
}

// Returns the run's facts, with the report's reduced file as the output. `reduced` is that file's
// text.
static json_t *json_in_folder(struct run_facts facts, const struct command *command,
                              const char *reduced) {
  const char *slash = strrchr(facts.input_path, '/');
  FREED char *name = name_of(REDUCED, command_form(command));
  facts.input_path = slash ? slash + 1 : facts.input_path;
  facts.output_path = name;
  facts.output_bytes = strlen(reduced);
  return json_of_run(&facts);
}

// Replaces the command in the JSON by the shortest one, because a flag that does not matter to the
// failure may still hold one of the user's names.
static void drop_needless_flags(json_t *json, const struct findings *findings) {
  const struct command *shortest = &findings->shortest.command;
  json_object_set_new(json, "command", json_of_command(shortest));
  json_t *kept = json_object_get(json, "kept_words");
  for (size_t i = json_array_size(kept); i--;) {
    const char *word = json_string_value(json_array_get(kept, i));
    if (list_contains(&findings->baseline->command->flags, word) &&
        !list_contains(&shortest->flags, word))
      json_array_remove(kept, i);
  }
}

// Returns the report's result.json: the run's facts with the findings added. The report is meant to
// be published, so the user's paths are removed.
static json_t *report_json(const struct findings *findings, struct run_facts facts,
                           const char *reduced) {
  facts.explanation = findings->explanation;
  json_t *json = json_in_folder(facts, &findings->shortest.command, reduced);
  FREED_BY(list_free) struct list labels = {0};
  issue_labels(findings, &labels);
  FREED char *title = issue_title(findings);
  if (facts.is_anonymous)
    drop_needless_flags(json, findings);
  json_object_update_new(json, json_pack("{so so so so so}", "title", json_of_bytes(title),
                                         "labels", json_of_list(&labels), "shortest_command",
                                         json_of_command(&findings->shortest.command), "matrix",
                                         matrix_json(&findings->matrix), "neighbours",
                                         variants_json(&findings->variants)));
  remove_paths(json);
  return json;
}

// Returns the text of the report's reduced file. The module is the unchanged result, so that it
// still fails under the user's own flags. The RUN line has the shortest command, if the result
// fails under that command too.
static char *reduced_text(const struct findings *findings) {
  FREED char *text =
      result_text(findings->baseline, &findings->reduction->result, &findings->result);
  return with_public_run_line(text, findings->shortest_serves_result ? &findings->shortest.command
                                                                     : &findings->result.command);
}

bool report_write(const struct findings *findings, const struct run_facts *facts,
                  const char *folder, char **error) {
  const struct command *command = &findings->shortest.command,
                       *late = &findings->late.reduced.command;
  const struct failure *failure = findings->shortest.probe.failure;
  FREED_BY(files_free) struct files files = {0};
  char *reduced = reduced_text(findings);
  add_file(&files, REDUCED, command, reduced);
  add_file(&files, TEST, command, lit_test(command, findings->test_module, failure));
  // A failure that was narrowed down to one machine pass gets a second test, test.mir, and the MIR
  // as it reaches that pass.
  if (findings->late_test_module)
    add_file(&files, TEST, late, lit_test(late, findings->late_test_module, failure));
  if (findings->late.before_pass.text)
    add_file(&files, BEFORE_PASS, command, lit_reproducer(&findings->late.before_pass));
  add_file(&files, ORIGINAL, command, findings->original ? xstrdup(findings->original) : NULL);
  add_file(&files, MARKDOWN, command, issue_markdown(findings));
  return write_files(folder, &files, report_json(findings, *facts, reduced), error);
}

bool report_write_regression(const struct regression *regression, const struct run_facts *facts,
                             const char *folder, char **error) {
  const struct command *command = regression->baseline->command;
  FREED_BY(files_free) struct files files = {0};
  FREED char *text =
      result_text(regression->baseline, &regression->reduction->result, &regression->result);
  char *reduced = with_public_run_line(text, &regression->result.command);
  add_file(&files, REDUCED, command, reduced);
  add_file(&files, ORIGINAL, command, regression->original ? xstrdup(regression->original) : NULL);
  add_file(&files, GOOD_OUTPUT, command, xstrdup(regression->outputs[SIDE_GOOD].assembly));
  add_file(&files, WORSE_OUTPUT, command, xstrdup(regression->outputs[SIDE_WORSE].assembly));
  add_file(&files, MARKDOWN, command, regression_markdown(regression));
  json_t *json = json_in_folder(*facts, command, reduced);
  FREED char *title = regression_title(regression);
  json_object_set_new(json, "title", json_of_bytes(title));
  remove_paths(json);
  return write_files(folder, &files, json, error);
}

bool report_write_wrong_code(const char *reduced, const char *original,
                             const struct run_facts *facts, const char *folder, char **error) {
  const struct baseline *baseline = facts->baseline;
  const struct failure *failure = &facts->reduction->result.failure;
  const struct miscompilation *found = failure->miscompilation;
  FREED_BY(command_free) struct command command = baseline_command(baseline);
  FREED char *title = wrong_code_title(baseline, failure);
  char *public = with_public_run_line(reduced, &command);
  FREED_BY(files_free) struct files files = {0};
  add_file(&files, REDUCED, &command, public);
  add_file(&files, ORIGINAL, &command, original ? xstrdup(original) : NULL);
  add_file(&files, WRONG_OUTPUT, &command, found->assembly ? xstrdup(found->assembly) : NULL);
  add_file(&files, HIP_PROGRAM, &command, hip_program(found, &command));
  add_file(&files, MARKDOWN, &command, wrong_code_markdown(baseline, failure, public, original));
  json_t *json = json_in_folder(*facts, &command, public);
  json_object_set_new(json, "title", json_of_bytes(title));
  remove_paths(json);
  return write_files(folder, &files, json, error);
}

bool report_write_result_alone(const char *reduced, const struct run_facts *facts,
                               const char *folder, char **error) {
  const struct command *command = facts->baseline->command;
  FREED_BY(files_free) struct files files = {0};
  FREED char *run = xstrndup(reduced, strcspn(reduced, "\n")), *plain = prose_without_paths(run);
  char *public = xformat("%s%s", plain, reduced + strlen(run));
  add_file(&files, REDUCED, command, public);
  json_t *json = json_in_folder(*facts, command, public);
  remove_paths(json);
  return write_files(folder, &files, json, error);
}
