#include "report/report.h"

#include "process/thread_pool.h"
#include "report/guilty_pass.h"
#include "report/lit.h"
#include "report/matrix_table.h"
#include "report/prose.h"
#include "report/regression_report.h"
#include "report/report_data.h"
#include "report/result_file.h"
#include "support/error.h"
#include "support/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

// In the order of writing.
enum {
  REDUCED,
  REDUCED_MIR,
  TEST,
  TEST_MIR,
  BEFORE_PASS,
  ORIGINAL,
  ORIGINAL_MIR,
  GOOD_OUTPUT,
  WORSE_OUTPUT,
  MARKDOWN,
  FACTS,
  FILE_COUNT
};
static const char *const file_names[FILE_COUNT] = {[REDUCED] = "reduced.ll",
                                                   [REDUCED_MIR] = "reduced.mir",
                                                   [TEST] = "test.ll",
                                                   [TEST_MIR] = "test.mir",
                                                   [BEFORE_PASS] = "before-pass.mir",
                                                   [ORIGINAL] = "original.ll.gz",
                                                   [ORIGINAL_MIR] = "original.mir.gz",
                                                   [GOOD_OUTPUT] = "good.s",
                                                   [WORSE_OUTPUT] = "worse.s",
                                                   [MARKDOWN] = "report.md",
                                                   [FACTS] = "result.json"};

// The excerpt is one long run, beside the trials, each of which takes all workers in its turn.
enum inquiry { INQUIRY_EXCERPT, INQUIRY_TRIALS, INQUIRY_COUNT };

void report_list_paths(const char *folder, struct list *paths) {
  for (size_t i = 0; i < FILE_COUNT; i++)
    list_adopt(paths, xformat("%s/%s", folder, file_names[i]));
}

static void inquire(void *context, size_t inquiry) {
  struct report_data *data = context;
  const struct shortest_command *shortest = &data->shortest;
  if (inquiry == INQUIRY_EXCERPT) {
    data->excerpt = crash_excerpt_take(shortest);
    return;
  }
  matrix_run(&shortest->probe, &shortest->command, shortest->module, &data->matrix);
  data->late = late_failure_find(shortest, data->baseline);
  data->variants = variants_find(shortest);
}

// The result as it is, so that it still fails under the user's own flags; but with the shortest
// command, if that serves for it too.
static char *reduced_text(const struct report_data *data) {
  const struct shortest_command *shortest = &data->shortest;
  char *text = result_text(data->baseline, &data->reduction->result);
  if (shortest->first_complaint || !probe_holds(&shortest->probe, &shortest->command, text))
    return text;
  FREED char *run = lit_public_run_line(&shortest->command);
  replace_string(&text, xformat("%s%s", run, strchr(text, '\n')));
  return text;
}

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

// The run's facts, with the report's files for its own.
static json_t *json_in_folder(struct run_facts facts, size_t reduced_bytes) {
  const char *slash = strrchr(facts.input_path, '/');
  facts.input_path = slash ? slash + 1 : facts.input_path;
  facts.output_path = file_names[facts.baseline->input->is_mir ? REDUCED_MIR : REDUCED];
  facts.output_bytes = reduced_bytes;
  return json_of_run(&facts);
}

static json_t *report_json(const struct report_data *data, struct run_facts facts,
                           size_t reduced_bytes) {
  facts.advice = &data->advice;
  facts.is_anonymous = !data->has_original;
  json_t *json = json_in_folder(facts, reduced_bytes);
  FREED_BY(list_free) struct list labels = {0};
  issue_labels(data, &labels);
  FREED char *title = issue_title(data);
  // A flag that does not matter may hold a name.
  if (facts.is_anonymous) {
    json_object_set_new(json, "command", json_of_command(&data->shortest.command));
    json_t *kept = json_object_get(json, "kept_words");
    for (size_t i = json_array_size(kept); i--;) {
      const char *word = json_string_value(json_array_get(kept, i));
      if (list_contains(&data->baseline->command.flags, word) &&
          !list_contains(&data->shortest.command.flags, word))
        json_array_remove(kept, i);
    }
  }
  json_object_update_new(json, json_pack("{so so so so so}", "title", json_of_bytes(title),
                                         "labels", json_of_list(&labels), "shortest_command",
                                         json_of_command(&data->shortest.command), "matrix",
                                         matrix_json(&data->matrix), "neighbours",
                                         variants_json(&data->variants)));
  remove_paths(json);
  return json;
}

static bool remove_stale(const char *path, char **error) {
  return unlink(path) == 0 || errno == ENOENT || FAIL_ERRNO(error, "cannot remove %s", path);
}

// `contents` is NULL for a file that this report does not have. Takes `json`.
static bool write_files(const char *folder, char *const contents[FACTS], json_t *json,
                        char **error) {
  FREED_BY(list_free) struct list paths = {0};
  report_list_paths(folder, &paths);
  bool ok = remove_stale(paths.items[FACTS], error);
  for (size_t i = 0; ok && i < FACTS; i++)
    ok = contents[i] ? file_replace(paths.items[i], contents[i], strlen(contents[i]), error)
                     : remove_stale(paths.items[i], error);
  ok = ok && json_deliver(json_incref(json), paths.items[FACTS], error);
  json_decref(json);
  return ok;
}

static bool deliver(const struct report_data *data, const struct run_facts *facts,
                    const char *folder, char **error) {
  const struct baseline *baseline = data->baseline;
  const struct cancel *cancel = data->shortest.probe.cancel;
  struct testcase input = {.module = baseline->input->module};
  const struct shortest_command *shortest = &data->shortest;
  bool is_mir = baseline->input->is_mir;
  char *contents[FACTS] = {[BEFORE_PASS] =
                               data->late.before_pass ? xstrdup(data->late.before_pass) : NULL,
                           [MARKDOWN] = issue_markdown(data)};
  const char *reduced = contents[is_mir ? REDUCED_MIR : REDUCED] = reduced_text(data);
  if (data->has_original && !cancel_is_fired(cancel))
    contents[is_mir ? ORIGINAL_MIR : ORIGINAL] = result_module(baseline, &input);
  if (is_mir)
    contents[TEST_MIR] = mir_test(&shortest->probe, &shortest->command, shortest->module);
  else
    contents[TEST] = lit_test(data);
  if (data->has_mir_test)
    contents[TEST_MIR] = mir_test(&shortest->probe, &data->late.command, data->late.reduced);
  // A test that was cancelled says nothing, so nothing that rests on it is written.
  bool ok = cancel_is_fired(cancel)
                ? FAIL(error, "stopped before the report was ready; %s is unchanged", folder)
                : write_files(folder, contents, report_json(data, *facts, strlen(reduced)), error);
  for (size_t i = 0; i < FACTS; i++)
    free(contents[i]);
  return ok;
}

static bool report_regression(const struct run_facts *facts, const char *folder,
                              const struct cancel *cancel, char **error) {
  const struct baseline *baseline = facts->baseline;
  FREED_BY(regression_report_free)
  struct regression_report report = regression_report_make(facts, cancel);
  FREED char *reduced = result_text(baseline, &facts->reduction->result),
             *original = facts->is_anonymous
                             ? NULL
                             : result_module(baseline,
                                             &(struct testcase){.module = baseline->input->module});
  if (cancel_is_fired(cancel))
    return FAIL(error, "stopped before the report was ready; %s is unchanged", folder);
  json_t *json = json_in_folder(*facts, strlen(reduced));
  json_object_set_new(json, "title", json_of_bytes(report.title));
  remove_paths(json);
  char *contents[FACTS] = {[REDUCED] = reduced,
                           [ORIGINAL] = original,
                           [GOOD_OUTPUT] = report.good_assembly,
                           [WORSE_OUTPUT] = report.bad_assembly,
                           [MARKDOWN] = report.markdown};
  return write_files(folder, contents, json, error);
}

bool report_write(const struct run_facts *facts, const char *folder, const struct cancel *cancel,
                  char **error) {
  const struct settings *settings = facts->baseline->settings;
  if (facts->reduction->result.gap.kernel)
    return folder_create(folder, error) && report_regression(facts, folder, cancel, error);
  if (!facts->reduction->result.has_failure)
    return FAIL(error, "no report for %s: the result shows no compiler failure", folder);
  if (!folder_create(folder, error))
    return false;
  matrix_prepare(settings->engines);
  struct report_data data = {
      .baseline = facts->baseline,
      .reduction = facts->reduction,
      .has_original = !facts->is_anonymous && !settings->anonymizes,
      .shortest = shortest_command_find(facts->baseline, &facts->reduction->result, cancel)};
  guilty_pass_isolate(&data.shortest, data.baseline);
  data.advice =
      advice_on_cause(data.baseline, &data.reduction->result, data.shortest.module, cancel);
  pool_for_each(settings->jobs, INQUIRY_COUNT, inquire, &data);
  data.has_mir_test = data.late.reduced && !mir_test_outlives_fix(&data);
  bool ok = deliver(&data, facts, folder, error);
  advice_free(&data.advice);
  late_failure_free(&data.late);
  crash_excerpt_free(&data.excerpt);
  variants_free(&data.variants);
  matrix_free(&data.matrix);
  shortest_command_free(&data.shortest);
  return ok;
}
