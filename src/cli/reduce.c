// The main command: shrink one failing input.
#include "cli/closing.h"
#include "cli/paths.h"
#include "reduce/survey.h"
#include "report/report.h"
#include "report/result.h"
#include "support/clock.h"
#include "support/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One result in the making.
struct output {
  struct opening *opening;
  char *path;
  bool was_saved;
};

static void show_progress(void *context, const struct progress *progress) {
  const struct output *output = context;
  if (progress->tests)
    console_progress(output->opening->invocation->console,
                     "%" PRIu64 " instructions, %" PRIu64 " tests, pass %s", progress->instructions,
                     progress->tests, progress->pass);
}

static bool save_best(void *context, const struct specimen *best, char **error) {
  struct output *output = context;
  output->was_saved = true;
  return result_write(&output->opening->finding, best, output->path, NULL, error);
}

static enum exit_status deliver(struct output *output, struct reduction *reduction) {
  static const struct {
    const char *name;
    enum exit_status exit;
  } outcomes[] = {
      [REDUCTION_DONE] = {"reduced", EXIT_DONE},
      [REDUCTION_CUT_SHORT] = {"time-limit", EXIT_DONE},
      [REDUCTION_NOT_REPRODUCED] = {"no-failure", EXIT_NO_FAILURE},
      [REDUCTION_CANNOT_SAVE] = {"error", EXIT_USAGE},
      [REDUCTION_BROKEN] = {"error", EXIT_BROKEN},
  };
  struct opening *opening = output->opening;
  struct console *console = opening->invocation->console;
  struct run_facts *facts = &opening->facts;
  char *error = NULL;
  facts->output_path = NULL;
  if (reduction->has_result && reduction->status != REDUCTION_CANNOT_SAVE) {
    if (result_write(&opening->finding, &reduction->result, output->path, &facts->output_bytes,
                     &error)) {
      facts->output_path = output->path;
    } else {
      free(reduction->message);
      reduction->message = error;
      reduction->status = REDUCTION_CANNOT_SAVE;
    }
  }
  if (reduction->status == REDUCTION_NOT_REPRODUCED && output->was_saved)
    unlink(output->path); // what was saved along the way does not fail either
  console_notes(console, &reduction->notes);
  if (reduction->message)
    console_error(console, "%s", reduction->message);
  if (facts->output_path)
    closing_print(opening, reduction, output->path);
  facts->reduction = reduction;
  facts->message = reduction->message;
  bool was_stopped =
      reduction->status == REDUCTION_CUT_SHORT && cancel_is_fired(opening->invocation->stop);
  facts->status = was_stopped ? "interrupted" : outcomes[reduction->status].name;
  return reduction->status == REDUCTION_CUT_SHORT && !reduction->has_result
             ? EXIT_NO_FAILURE
             : outcomes[reduction->status].exit;
}

static enum exit_status write_report(struct opening *opening, size_t number, json_t *json) {
  const struct invocation *invocation = opening->invocation;
  char *folder = path_of_report(opening, number), *error = NULL;
  double started = clock_seconds();
  console_progress(invocation->console, "trying other flags, GPUs and releases for the report");
  // --time-limit is for the reduction; its best result still gets a report.
  bool ok = report_write(&opening->facts, folder, invocation->stop, &error);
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
  free(error);
  free(folder);
  return ok ? EXIT_DONE : EXIT_USAGE;
}

// Adds the run's facts to `results`. `number` is 0 without --all.
static enum exit_status reduce_one(struct opening *opening, const struct specimen *start,
                                   size_t number, json_t *results) {
  struct output output = {opening, path_of_result(opening, number), false};
  if (!paths_check(opening, number)) {
    console_error(opening->invocation->console, "%s", opening->error);
    opening->facts.status = "error";
    opening->facts.message = opening->error;
    free(output.path);
    return EXIT_USAGE;
  }
  opening_describe_failure(opening, start);
  bool saves_along = !path_is_standard_output(output.path) && !file_is_special(output.path);
  struct observer observer = {&output, show_progress, saves_along ? save_best : NULL};
  struct reduction reduction;
  reduction_run(&opening->finding, start, &observer, &reduction);
  enum exit_status status = deliver(&output, &reduction);
  json_t *json = opening_json(opening);
  if (opening->invocation->options->report && status == EXIT_DONE &&
      !cancel_is_fired(opening->invocation->stop))
    status = write_report(opening, number, json);
  json_array_append_new(results, json);
  opening->facts.reduction = NULL;
  opening->facts.message = opening->facts.output_path = NULL;
  reduction_free(&reduction);
  free(output.path);
  return status;
}

static struct specimens find_other_failures(struct opening *opening) {
  struct finding *finding = &opening->finding;
  struct specimens others = {0};
  char *message = NULL;
  opening_restart_clock(opening);
  if (workspace_load(&finding->workspace, &(struct request){.module = opening->input.module},
                     &message) == LOAD_DONE)
    others = survey_functions(&finding->judge, &finding->workspace, false);
  if (message || cancel_is_fired(&opening->alarm.cancel))
    console_note(opening->invocation->console,
                 "not every function was tried alone, so there may be more failures: %s",
                 message ? message : "time ran out");
  free(message);
  return others;
}

static enum exit_status reduce_all(struct opening *opening, json_t *results) {
  const struct cancel *stop = opening->invocation->stop;
  const struct specimen *first = &opening->finding.specimen;
  size_t number = 1;
  enum exit_status status = reduce_one(opening, first, number++, results);
  struct specimens others = {0};
  if (status < EXIT_USAGE && !cancel_is_fired(stop))
    others = find_other_failures(opening);
  for (size_t i = 0; i < others.count && status < EXIT_USAGE && !cancel_is_fired(stop); i++) {
    if (strcmp(others.items[i].failure.id, first->failure.id) == 0)
      continue;
    opening_restart_clock(opening);
    enum exit_status next = reduce_one(opening, &others.items[i], number++, results);
    status = next > status ? next : status;
  }
  specimens_free(&others);
  char *beyond = path_of_result(opening, number);
  if (status == EXIT_DONE && access(beyond, F_OK) == 0)
    console_note(opening->invocation->console, "%s is not from this run", beyond);
  free(beyond);
  return status;
}

enum exit_status command_reduce(const struct invocation *invocation) {
  // The report's folder comes first, so that -o and --json may name files in it.
  const char *report = invocation->options->report;
  char *ignored = NULL; // paths_check() says why
  bool made_folder =
      report && access(report, F_OK) != 0 && *report && folder_create(report, &ignored);
  free(ignored);
  struct opening opening;
  opening_begin(&opening, invocation);
  paths_check(&opening, invocation->options->all);
  opening_find(&opening, GOAL_REDUCE);
  enum exit_status status = opening_announce(&opening);
  json_t *results = json_array();
  if (status == EXIT_DONE)
    status = invocation->options->all ? reduce_all(&opening, results)
                                      : reduce_one(&opening, &opening.finding.specimen, 0, results);
  // With --all, the first result stands for the run, and holds them all.
  json_t *json =
      json_array_size(results) ? json_copy(json_array_get(results, 0)) : opening_json(&opening);
  if (invocation->options->all)
    json_object_set(json, "results", results);
  json_decref(results);
  status = opening_end(&opening, json, status);
  if (made_folder)
    rmdir(report); // if it has stayed empty
  return status;
}
