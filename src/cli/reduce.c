// The default command reduces one failing input, and writes the result, the report and the JSON.
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/input_run.h"
#include "cli/next_steps.h"
#include "cli/options.h"
#include "cli/output_paths.h"
#include "cli/result_summary.h"
#include "cli/safe_to_share.h"
#include "pipeline/pipeline.h"
#include "pipeline/reports.h"
#include "process/cancel.h"
#include "reduce/autosave.h"
#include "reduce/baseline.h"
#include "reduce/baseline_request.h"
#include "reduce/reduction.h"
#include "reduce/split_functions.h"
#include "report/result_json.h"
#include "support/clock.h"
#include "support/file.h"
#include "toolchain/testcase.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The file of one result, which is rewritten as the reduction makes progress.
struct output {
  struct input_run *run;
  char *path;
  bool was_saved;
  struct text earlier; // What the file held before this run. `data` is NULL if there was no file.
};

static void show_progress(void *context, const struct progress *progress) {
  const struct output *output = context;
  if (progress->tests)
    console_progress(output->run->invocation->console,
                     "%" PRIu64 " instructions, %" PRIu64 " tests, trying the edit '%s'",
                     progress->instructions, progress->tests, progress->pass);
}

// Saves the best module so far. The first save keeps the file's old content for
// restore_earlier_file().
static bool save_best(void *context, const struct testcase *best, char **error) {
  struct output *output = context;
  if (!output->was_saved && access(output->path, F_OK) == 0 &&
      !file_read(output->path, SIZE_MAX, &output->earlier, error))
    return false;
  output->was_saved = true;
  return pipeline_save(&output->run->pipeline, best, output->path, &output->run->alarm.cancel, NULL,
                       error);
}

// Puts back what the output path held before the run. This is for a failure that could not be
// reproduced, as the modules that were saved along the way do not fail either.
static void restore_earlier_file(const struct output *output) {
  FREED char *error = NULL;
  if (!output->earlier.data)
    unlink(output->path);
  else if (!file_restore(output->path, &output->earlier, &error))
    console_error(output->run->invocation->console, "%s", error);
}

// Writes the result, tells the user about it, and records the outcome in the run's facts.
static enum exit_status deliver_result(struct output *output, struct reduction *reduction) {
  static const struct run_status outcomes[] = {
      [REDUCTION_DONE] = {"reduced", EXIT_DONE},
      [REDUCTION_CUT_SHORT] = {"time-limit", EXIT_DONE},
      [REDUCTION_NOT_REPRODUCED] = {"no-failure", EXIT_NO_FAILURE},
      [REDUCTION_CANNOT_SAVE] = {"error", EXIT_USAGE},
      [REDUCTION_BROKEN] = {"error", EXIT_BROKEN},
  };
  struct input_run *run = output->run;
  struct console *console = run->invocation->console;
  struct run_facts *facts = &run->facts;
  char *error = NULL;
  facts->output_path = NULL;
  if (reduction->has_result && reduction->status != REDUCTION_CANNOT_SAVE) {
    if (pipeline_save(&run->pipeline, &reduction->result, output->path, &run->alarm.cancel,
                      &facts->output_bytes, &error)) {
      facts->output_path = output->path;
    } else {
      replace_string(&reduction->message, error);
      reduction->status = REDUCTION_CANNOT_SAVE;
    }
  }
  if (reduction->status == REDUCTION_NOT_REPRODUCED && output->was_saved)
    restore_earlier_file(output);
  if (console->verbosity > 0)
    console_notes(console, &reduction->remarks);
  console_notes(console, &reduction->notes);
  if (reduction->message)
    console_error(console, "%s", reduction->message);
  if (facts->output_path)
    result_summary_print(run, reduction, output->path);
  facts->reduction = reduction;
  facts->message = reduction->message;
  bool was_stopped =
      reduction->status == REDUCTION_CUT_SHORT && cancel_is_fired(run->invocation->stop);
  facts->status = was_stopped ? "interrupted" : outcomes[reduction->status].name;
  return reduction->status == REDUCTION_CUT_SHORT && !reduction->has_result
             ? EXIT_NO_FAILURE
             : outcomes[reduction->status].exit;
}

// Writes the folder of --report, and adds the folder or the error to the result's JSON.
static enum exit_status write_report(struct input_run *run, size_t number, json_t *json) {
  const struct invocation *invocation = run->invocation;
  FREED char *folder = path_of_report(run, number), *error = NULL;
  double started = clock_seconds();
  console_progress(invocation->console, "running the experiments for the report");
  // --time-limit applies only to the reduction, so a result that was cut short still gets a report.
  bool ok = pipeline_report(&run->pipeline, &run->facts, folder, &error);
  if (ok) {
    console_say(invocation->console, "Drafted a bug report in %.2f s: %s%sreport.md",
                clock_seconds() - started, folder, ends_with(folder, "/") ? "" : "/");
    json_object_set_new(json, "report", json_of_bytes(folder));
  } else {
    console_error(invocation->console, "%s", error);
    json_object_set_new(json, "status",
                        json_string(cancel_is_fired(invocation->stop) ? "interrupted" : "error"));
    json_object_set_new(json, "message", json_of_bytes(error));
  }
  return ok ? EXIT_DONE : EXIT_USAGE;
}

// Reduces `start`, writes its files, and adds the run's facts to `results`. `number` is 0 without
// --all.
static enum exit_status reduce_one(struct input_run *run, const struct testcase *start,
                                   size_t number, json_t *results) {
  struct output output = {run, .path = path_of_result(run, number)};
  if (!paths_check(run, number)) {
    console_error(run->invocation->console, "%s", run->error);
    run->facts.status = "error";
    run->facts.message = run->error;
    free(output.path);
    return EXIT_USAGE;
  }
  input_run_describe_failure(run, start);
  // A pipe or a device cannot be rewritten, so it gets only the final result.
  bool autosaves = !path_is_standard_output(output.path) && !file_is_special(output.path);
  struct observer observer = {
      .context = &output, .show = show_progress, .save = autosaves ? save_best : NULL};
  FREED_BY(reduced_free)
  struct reduced reduced = pipeline_reduce(&run->pipeline, start, observer, &run->alarm.cancel);
  run->facts.kept_words = &reduced.kept_words;
  enum exit_status status = deliver_result(&output, &reduced.reduction);
  const struct options *options = run->invocation->options;
  FREED_BY(next_steps_free) struct next_steps steps = {0};
  bool is_complete = status == EXIT_DONE && reduced.reduction.status == REDUCTION_DONE;
  if (is_complete)
    next_steps_find(run, start, &reduced.reduction, &steps);
  json_t *json = input_run_json(run);
  bool wants_report =
      options->report && status == EXIT_DONE && !cancel_is_fired(run->invocation->stop);
  if (wants_report)
    status = write_report(run, number, json);
  next_steps_print(run, &steps);
  // Only a finished reduction is sure to be anonymous, and only files can be read back to check
  // that.
  FREED char *report = wants_report && status == EXIT_DONE ? path_of_report(run, number) : NULL;
  if (is_complete && options->settings.anonymizes && !path_is_standard_output(output.path))
    safe_to_share_print(run, output.path, report, json);
  json_array_append_new(results, json);
  // These facts point into this function's locals, and under --all the run goes on.
  run->facts.explanation = NULL;
  run->facts.source = NULL;
  run->facts.reduction = NULL;
  run->facts.message = run->facts.output_path = NULL;
  run->facts.kept_words = NULL;
  text_free(&output.earlier);
  free(output.path);
  return status;
}

// Compiles each function of the input alone, and returns a test case for each distinct failure.
static struct testcases find_other_failures(struct input_run *run) {
  const struct baseline *baseline = run->pipeline.baseline;
  FREED char *error = NULL;
  input_run_restart_clock(run);
  struct testcases others = split_functions(baseline, EVERY_FAILURE, &run->alarm.cancel, &error);
  bool is_late = cancel_is_fired(&run->alarm.cancel);
  if (error || is_late)
    console_note(run->invocation->console,
                 "not every function was tried alone, so there may be more failures: %s",
                 is_late ? "time ran out" : error);
  return others;
}

// The state of --all. The exit statuses are ordered by gravity. The gravest is kept, and one from
// EXIT_USAGE on ends the run.
struct all_failures {
  struct input_run *run;
  json_t *results;
  struct list ids; // The failures that have been reduced.
  enum exit_status status;
};

static bool goes_on(const struct all_failures *all) {
  return all->status < EXIT_USAGE && !cancel_is_fired(all->run->invocation->stop);
}

static void reduce_if_new(struct all_failures *all, const struct testcase *start) {
  if (!list_adopt_once(&all->ids, xstrdup(start->failure.id)))
    return;
  if (all->ids.count > 1)
    input_run_restart_clock(all->run);
  enum exit_status next = reduce_one(all->run, start, all->ids.count, all->results);
  all->status = next > all->status ? next : all->status;
}

// Reduces the input's own failure, and then each other failure that one of its functions shows when
// it is compiled alone.
static void reduce_all_of_input(struct all_failures *all) {
  reduce_if_new(all, &all->run->pipeline.baseline->testcase);
  FREED_BY(testcases_free) struct testcases others = {0};
  if (goes_on(all))
    others = find_other_failures(all->run);
  for (size_t i = 0; i < others.count && goes_on(all); i++)
    reduce_if_new(all, &others.items[i]);
}

// Implements --all, for the input or for each failure of the user's command.
static enum exit_status reduce_all(struct input_run *run, json_t *results) {
  struct all_failures all = {run, results, .status = EXIT_DONE};
  reduce_all_of_input(&all);
  while (goes_on(&all) && input_run_find_next(run, GOAL_REDUCE)) {
    enum exit_status found = input_run_announce(run);
    if (found == EXIT_DONE)
      reduce_all_of_input(&all);
    all.status = found > all.status ? found : all.status;
  }
  size_t number = all.ids.count + 1;
  enum exit_status status = all.status;
  list_free(&all.ids);
  // An earlier run may have left more results, which the user could take for this run's.
  FREED char *next_path = path_of_result(run, number);
  if (status == EXIT_DONE && access(next_path, F_OK) == 0 && !file_is_special(next_path))
    console_note(run->invocation->console,
                 "%s is left from an earlier run, and is no result of this one", next_path);
  return status;
}

enum exit_status command_reduce(const struct invocation *invocation) {
  // The report's folder is created first, so that -o and --json may name files in it.
  const char *report = invocation->options->report;
  FREED char *ignored = NULL; // paths_check() reports a folder that cannot be created.
  bool made_folder =
      report && access(report, F_OK) != 0 && *report && folder_create(report, &ignored);

  struct input_run run;
  input_run_begin(&run, invocation);
  // The first result's paths are checked before any long work. An error stays in the run, where it
  // stops input_run_find() and is printed by input_run_announce().
  size_t first_number = invocation->options->all ? 1 : 0;
  paths_check(&run, first_number);
  input_run_find(&run, GOAL_REDUCE);
  enum exit_status status = input_run_announce(&run);
  json_t *results = json_array();
  if (status == EXIT_DONE)
    status = invocation->options->all
                 ? reduce_all(&run, results)
                 : reduce_one(&run, &run.pipeline.baseline->testcase, first_number, results);
  // With --all, the JSON of the first result stands for the run, and its "results" lists them all.
  json_t *json =
      json_array_size(results) ? json_copy(json_array_get(results, 0)) : input_run_json(&run);
  if (invocation->options->all)
    json_object_set(json, "results", results);
  // A later result may have had no place to go, and then has no entry of its own.
  if (run.error && json_array_size(results)) {
    json_t *failed = input_run_json(&run);
    json_object_set(json, "status", json_object_get(failed, "status"));
    json_object_set(json, "message", json_object_get(failed, "message"));
    json_decref(failed);
  }
  json_decref(results);
  status = input_run_end(&run, json, status);
  if (made_folder)
    rmdir(report); // This removes the folder only if it has stayed empty.
  return status;
}
