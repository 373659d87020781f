// The main command: shrink one failing input.
#include "cli/next_steps.h"
#include "cli/output_paths.h"
#include "cli/result_summary.h"
#include "reduce/broken_ir.h"
#include "reduce/split_functions.h"
#include "report/report.h"
#include "report/result_file.h"
#include "support/clock.h"
#include "support/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One result in the making.
struct output {
  struct input_run *run;
  char *path;
  bool was_saved;
  struct text earlier; // what the path held before; no data if nothing
};

static void show_progress(void *context, const struct progress *progress) {
  const struct output *output = context;
  if (progress->tests)
    console_progress(output->run->invocation->console,
                     "%" PRIu64 " instructions, %" PRIu64 " tests, pass %s", progress->instructions,
                     progress->tests, progress->pass);
}

static bool save_best(void *context, const struct testcase *best, char **error) {
  struct output *output = context;
  if (!output->was_saved && access(output->path, F_OK) == 0 &&
      !file_read(output->path, SIZE_MAX, &output->earlier, error))
    return false;
  output->was_saved = true;
  return result_write(&output->run->baseline, best, output->path, NULL, error);
}

// What was saved along the way does not fail either.
static void take_back(const struct output *output) {
  FREED char *error = NULL;
  if (!output->earlier.data)
    unlink(output->path);
  else if (!file_restore(output->path, &output->earlier, &error))
    console_error(output->run->invocation->console, "%s", error);
}

static enum exit_status deliver(struct output *output, struct reduction *reduction) {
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
    if (result_write(&run->baseline, &reduction->result, output->path, &facts->output_bytes,
                     &error)) {
      facts->output_path = output->path;
    } else {
      replace_string(&reduction->message, error);
      reduction->status = REDUCTION_CANNOT_SAVE;
    }
  }
  if (reduction->status == REDUCTION_NOT_REPRODUCED && output->was_saved)
    take_back(output);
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

static enum exit_status write_report(struct input_run *run, size_t number, json_t *json) {
  const struct invocation *invocation = run->invocation;
  FREED char *folder = path_of_report(run, number), *error = NULL;
  double started = clock_seconds();
  console_progress(invocation->console, "%s for the report",
                   invocation->options->worse ? "comparing the outputs"
                                              : "trying other flags, GPUs and releases");
  // --time-limit is for the reduction; its best result still gets a report.
  bool ok = report_write(&run->facts, folder, invocation->stop, &error);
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

// Adds the run's facts to `results`. `number` is 0 without --all.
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
  bool saves_along = !path_is_standard_output(output.path) && !file_is_special(output.path);
  struct observer observer = {&output, show_progress, saves_along ? save_best : NULL};
  struct reduction reduction;
  reduction_run(&run->baseline, start, &observer, &reduction);
  broken_ir_blame_pass(&run->baseline, &reduction.result, &run->alarm.cancel);
  enum exit_status status = deliver(&output, &reduction);
  const struct options *options = run->invocation->options;
  FREED_BY(next_steps_free) struct next_steps steps = {0};
  bool is_whole = status == EXIT_DONE && reduction.status == REDUCTION_DONE;
  if (is_whole)
    next_steps_find(run, start, &reduction.result, &steps);
  json_t *json = input_run_json(run);
  if (options->report && status == EXIT_DONE && !cancel_is_fired(run->invocation->stop))
    status = write_report(run, number, json);
  next_steps_print(run, &steps);
  FREED char *report = options->report && status == EXIT_DONE ? path_of_report(run, number) : NULL;
  if (is_whole && options->settings.anonymizes && !path_is_standard_output(output.path))
    next_steps_print_safe_files(run, output.path, report);
  json_array_append_new(results, json);
  run->facts.advice = NULL;
  run->facts.source = NULL;
  run->facts.reduction = NULL;
  run->facts.message = run->facts.output_path = NULL;
  reduction_free(&reduction);
  text_free(&output.earlier);
  free(output.path);
  return status;
}

static struct testcases find_other_failures(struct input_run *run) {
  struct baseline *baseline = &run->baseline;
  FREED char *error = NULL;
  input_run_restart_clock(run);
  struct testcases others = baseline_split(baseline, EVERY_FAILURE, &error);
  bool is_late = cancel_is_fired(&run->alarm.cancel);
  if (error || is_late)
    console_note(run->invocation->console,
                 "not every function was tried alone, so there may be more failures: %s",
                 is_late ? "time ran out" : error);
  return others;
}

static enum exit_status reduce_all(struct input_run *run, json_t *results) {
  const struct cancel *stop = run->invocation->stop;
  const struct testcase *first = &run->baseline.testcase;
  size_t number = 1;
  enum exit_status status = reduce_one(run, first, number++, results);
  struct testcases others = {0};
  if (status < EXIT_USAGE && !cancel_is_fired(stop))
    others = find_other_failures(run);
  for (size_t i = 0; i < others.count && status < EXIT_USAGE && !cancel_is_fired(stop); i++) {
    if (strcmp(others.items[i].failure.id, first->failure.id) == 0)
      continue;
    input_run_restart_clock(run);
    enum exit_status next = reduce_one(run, &others.items[i], number++, results);
    status = next > status ? next : status;
  }
  testcases_free(&others);
  FREED char *beyond = path_of_result(run, number);
  if (status == EXIT_DONE && access(beyond, F_OK) == 0)
    console_note(run->invocation->console, "%s is not from this run", beyond);
  return status;
}

enum exit_status command_reduce(const struct invocation *invocation) {
  // The report's folder comes first, so that -o and --json may name files in it.
  const char *report = invocation->options->report;
  FREED char *ignored = NULL; // paths_check() says why
  bool made_folder =
      report && access(report, F_OK) != 0 && *report && folder_create(report, &ignored);

  struct input_run run;
  input_run_begin(&run, invocation);
  paths_check(&run, invocation->options->all);
  input_run_find(&run, GOAL_REDUCE);
  enum exit_status status = input_run_announce(&run);
  json_t *results = json_array();
  if (status == EXIT_DONE)
    status = invocation->options->all ? reduce_all(&run, results)
                                      : reduce_one(&run, &run.baseline.testcase, 0, results);
  // With --all, the first result stands for the run, and holds them all.
  json_t *json =
      json_array_size(results) ? json_copy(json_array_get(results, 0)) : input_run_json(&run);
  if (invocation->options->all)
    json_object_set(json, "results", results);
  json_decref(results);
  status = input_run_end(&run, json, status);
  if (made_folder)
    rmdir(report); // if it has stayed empty
  return status;
}
