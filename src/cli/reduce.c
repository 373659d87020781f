// The main command: shrink one failing input.
#include "cli/opening.h"
#include "reduce/survey.h"
#include "report/report.h"
#include "report/result.h"
#include "support/clock.h"
#include "support/error.h"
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

static bool is_standard_output(const char *path) {
  return path && strcmp(path, "-") == 0;
}

// With --all, the number goes before the ending: crash.reduced.2.ll.
static char *output_path(const struct opening *opening, size_t number) {
  static const char *const endings[] = {".ll.gz", ".bc.gz", ".ll", ".bc", ".gz", ""};
  const char *given = opening->invocation->options->output;
  char *stem = input_stem(opening->path);
  char *path = given ? xstrdup(given) : xformat("%s.reduced.ll", stem);
  free(stem);
  if (!number || is_standard_output(path))
    return path;
  const char *const *ending = endings;
  while (!ends_with(path, *ending))
    ending++;
  char *numbered =
      xformat("%.*s.%zu%s", (int)(strlen(path) - strlen(*ending)), path, number, *ending);
  free(path);
  return numbered;
}

// With --all, each result has a numbered subfolder.
static char *report_folder(const struct opening *opening, size_t number) {
  const char *folder = opening->invocation->options->report;
  return number ? xformat("%s/%zu", folder, number) : xstrdup(folder);
}

// The report has its own reduced.ll and result.json, which -o and --json may name as well.
static bool check_unclaimed(struct opening *opening, const char *path) {
  const struct options *options = opening->invocation->options;
  const char *claims[] = {ends_with(path, "/reduced.ll") ? NULL : options->output,
                          ends_with(path, "/result.json") ? NULL : options->json};
  for (size_t i = 0; i < COUNT_OF(claims); i++)
    if (claims[i] && (strcmp(claims[i], path) == 0 || file_same(claims[i], path)))
      return FAIL(&opening->error, "%s is a file of the report; choose another name", path);
  return true;
}

static bool check_report(struct opening *opening, size_t number) {
  const char *top = opening->invocation->options->report;
  if (!top || opening->error)
    return !opening->error;
  if (!*top)
    return FAIL(&opening->error, "--report needs the name of a folder");
  char *folder = report_folder(opening, number);
  struct list paths = {0};
  report_list_paths(folder, &paths);
  bool ok = folder_create(folder, &opening->error);
  for (size_t i = 0; ok && i < paths.count; i++)
    ok = opening_check_output(opening, paths.items[i]) && check_unclaimed(opening, paths.items[i]);
  if (number)
    rmdir(folder); // if it is empty; report_write() creates it again
  list_free(&paths);
  free(folder);
  return ok;
}

static void check_outputs(struct opening *opening) {
  const struct options *options = opening->invocation->options;
  char *path = output_path(opening, options->all);
  check_report(opening, options->all);
  if (opening_check_output(opening, path) && options->json &&
      (strcmp(path, options->json) == 0 || file_same(path, options->json)) &&
      !file_same(path, "/dev/null"))
    opening->error = xformat("the result and --json cannot both go to %s",
                             is_standard_output(path) ? "standard output" : path);
  free(path);
}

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

static void print_statistics(const struct opening *opening, const struct statistics *statistics) {
  struct console *console = opening->invocation->console;
  console_say(console, "%-16s %6s %5s %8s %8s %8s", "pass", "tests", "kept", "invalid", "removed",
              "seconds");
  for (size_t i = 0; i < PASS_COUNT; i++) {
    const struct pass_statistics *pass = &statistics->passes[i];
    if (pass->tests)
      console_say(console, "%-16s %6" PRIu64 " %5" PRIu64 " %8" PRIu64 " %8" PRIu64 " %8.3f",
                  pass_infos[i].name, pass->tests, pass->kept, pass->invalid,
                  pass->instructions_removed, pass->seconds);
  }
  console_say(console,
              "On the clock: reading %.3f s, start-up %.3f s, first test %.3f s, search %.3f s "
              "(loading %.3f s), confirming %.3f s",
              opening->facts.reading_seconds, opening->finding.startup_seconds,
              opening->finding.first_test_seconds, statistics->search_seconds,
              statistics->load_seconds, statistics->confirm_seconds);
  console_say(console, "Workers: edits %.3f s, compiles %.3f s, idle %.3f s",
              statistics->edit_seconds, statistics->compile_seconds, statistics->idle_seconds);
}

static void print_kept_words(struct console *console, const struct list *kept) {
  char *words = list_join(kept, "\n");
  if (kept->count)
    console_say(console, "The failure needs these names and strings of the input:\n%s", words);
  else
    console_say(console, "No name or string of the input is left.");
  free(words);
}

static void print_summary(const struct output *output, const struct reduction *reduction) {
  const struct opening *opening = output->opening;
  const struct options *options = opening->invocation->options;
  struct console *console = opening->invocation->console;
  if (options->verbosity > 0)
    print_statistics(opening, &reduction->statistics);
  if (!is_standard_output(output->path) && console->is_terminal && reduction->result.is_printed) {
    char *text = result_text(&opening->finding, &reduction->result);
    console_show_module(console, text);
    free(text);
  }
  if (options->settings.anonymizes)
    print_kept_words(console, &reduction->kept_words);
  const struct module_facts *before = &opening->finding.input_facts,
                            *after = &reduction->result.facts;
  const char *how = reduction->status == REDUCTION_DONE          ? "Reduced"
                    : cancel_is_fired(opening->invocation->stop) ? "Interrupted; reduced"
                    : reduction->status == REDUCTION_CUT_SHORT   ? "At the time limit, reduced"
                                                                 : "So far reduced";
  console_say(console,
              "%s %" PRIu64 " instructions to %" PRIu64 " (%zu to %zu bytes) in %.2f s and %" PRIu64
              " tests: %s",
              how, before->instructions, after->instructions, opening->input.module.length,
              opening->facts.output_bytes, clock_seconds() - opening->started,
              reduction->statistics.tests + 1,
              is_standard_output(output->path) ? "standard output" : output->path);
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
    print_summary(output, reduction);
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
  char *folder = report_folder(opening, number), *error = NULL;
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
  struct output output = {opening, output_path(opening, number), false};
  if (!check_report(opening, number) || !opening_check_output(opening, output.path)) {
    console_error(opening->invocation->console, "%s", opening->error);
    free(output.path);
    return EXIT_USAGE;
  }
  opening_describe_failure(opening, start);
  bool saves_along = !is_standard_output(output.path) && !file_is_special(output.path);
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

static enum exit_status reduce_all(struct opening *opening, json_t *results) {
  struct finding *finding = &opening->finding;
  struct specimens others = survey_functions(&finding->judge, &finding->workspace, false);
  size_t number = 1;
  enum exit_status status = reduce_one(opening, &finding->specimen, number++, results);
  for (size_t i = 0;
       i < others.count && status < EXIT_USAGE && !cancel_is_fired(opening->invocation->stop);
       i++) {
    if (strcmp(others.items[i].failure.id, finding->specimen.failure.id) == 0)
      continue;
    enum exit_status next = reduce_one(opening, &others.items[i], number++, results);
    status = next > status ? next : status;
  }
  specimens_free(&others);
  return status;
}

enum exit_status command_reduce(const struct invocation *invocation) {
  // The report's folder comes first, so that -o and --json may name files in it.
  const char *report = invocation->options->report;
  char *ignored = NULL; // check_report() says why
  bool made_folder =
      report && access(report, F_OK) != 0 && *report && folder_create(report, &ignored);
  free(ignored);
  struct opening opening;
  opening_begin(&opening, invocation);
  check_outputs(&opening);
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
