// `check`: does the input fail, and how?
#include "cli/opening.h"
#include "report/recipe.h"
#include "report/result.h"
#include "report/table.h"
#include "support/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_field(const char *name, const char *value) {
  char *safe = printable(value);
  for (char *line = strtok(safe, "\n"); line; line = strtok(NULL, "\n"), name = "")
    printf("%-11s%s\n", name, line);
  free(safe);
}

static void print_failure(const struct finding *finding, const struct specimen *specimen) {
  const struct failure *failure = &specimen->failure;
  char *summary = result_summary(finding, specimen);
  print_field("failure:", summary);
  free(summary);
  if (!specimen->has_failure)
    return;
  print_field("kind:", failure_kind_name(failure->kind));
  print_field("id:", failure->id);
  print_field("weak:", failure->weak ? "yes: the signature names no operation" : "");
  print_field("pass:", failure->pass);
  print_field("function:", failure->function);
  print_field("message:", failure->message);
}

// The input as text, and the command with its triple and GPU. Without a failure, the finding has
// settled on no release; the oldest that reads the input prints it so that most can read it again.
static char *read_input(const struct finding *finding, const struct cancel *cancel,
                        struct command *command) {
  const struct engines *engines = finding->judge.settings->engines;
  char *module = NULL;
  for (size_t i = engines->count; !module && i--;) {
    struct finding reader = {.judge = finding->judge, .input = finding->input};
    reader.judge.engine = &engines->items[i];
    reader.judge.program = "none"; // the engine only reads, whatever the flags and the GPU
    struct workspace workspace = {.engine = reader.judge.engine,
                                  .cancel = cancel,
                                  .configuration = judge_configuration(&reader.judge)};
    struct specimen input = {.text = finding->input->module};
    char *message = NULL;
    if (workspace_load(&workspace, &(struct request){.module = input.text}, &message) ==
        LOAD_DONE) {
      module = result_module(&reader, &input);
      *command = recipe_command(&finding->command, workspace.triple, workspace.function_gpu);
    }
    workspace_close(&workspace);
    free(message);
  }
  return module;
}

static bool run_matrix(struct opening *opening, struct matrix *matrix) {
  const struct finding *finding = &opening->finding;
  const struct cancel *cancel = &opening->alarm.cancel;
  bool fails = opening->status == FINDING_FAILS;
  if (!fails && opening->status != FINDING_NO_FAILURE && opening->status != FINDING_TIMED_OUT)
    return false;
  matrix_prepare(finding->judge.settings->engines);
  struct command command;
  char *module = read_input(finding, cancel, &command);
  if (!module)
    return false;
  struct probe probe = probe_make(&finding->judge, fails ? &finding->specimen.failure : NULL,
                                  finding->first_test_seconds, cancel);
  matrix_run(&probe, &command, module, finding->version, matrix);
  command_free(&command);
  free(module);
  return true;
}

// The input compiles as it came, and the matrix has found flags under which it does not.
static void announce_cell(struct opening *opening, const struct matrix *matrix,
                          const struct matrix_cell *cell, json_t *facts) {
  const struct judge *judge = &cell->release->probe.judge;
  struct console *console = opening->invocation->console;
  struct command command = matrix_command(matrix, cell);
  char *line = command_line(&command);
  console_notes(console, &opening->input.notes);
  console_say(console,
              "It does not fail as asked with the flags given, but does on LLVM %s with: %s",
              cell->release->name, line);
  opening->facts.status = "fails";
  json_object_set_new(facts, "llvm",
                      json_of_bytes(judge->program ? cell->release->name : judge->engine->version));
  json_object_set_new(facts, "command", json_of_command(&command));
  json_object_set_new(facts, "failure",
                      json_of_failure(&cell->failure, opening->facts.is_anonymous));
  free(line);
  command_free(&command);
}

static void print_matrix(const struct matrix *matrix, bool follows_failure) {
  char *table = table_text(matrix, false), *safe = printable(table);
  printf("%s%s", follows_failure ? "\n" : "", safe);
  free(safe);
  free(table);
}

enum exit_status command_check(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct opening opening;
  opening_begin(&opening, invocation);
  opening_find(&opening, GOAL_CHECK);
  struct matrix matrix = {0};
  bool has_matrix =
      options->matrix && run_matrix(&opening, &matrix) && !cancel_is_fired(invocation->stop);
  const struct matrix_cell *found =
      has_matrix && opening.status != FINDING_FAILS ? matrix_example(&matrix) : NULL;
  json_t *facts = json_object();
  enum exit_status status = found ? EXIT_DONE : opening_announce(&opening);
  struct specimen specimen = opening.finding.specimen;
  if (found) {
    announce_cell(&opening, &matrix, found, facts);
    specimen = (struct specimen){.has_failure = true, .failure = found->failure};
  }

  bool json_has_stdout = options->json && strcmp(options->json, "-") == 0;
  bool prints = !json_has_stdout && options->verbosity >= 0;
  if (status == EXIT_DONE && json_has_stdout)
    opening_describe_failure(&opening, &specimen);
  else if (status == EXIT_DONE && prints)
    print_failure(&opening.finding, &specimen);
  if (has_matrix && prints)
    print_matrix(&matrix, status == EXIT_DONE);
  if (has_matrix)
    json_object_set_new(facts, "matrix", table_json(&matrix));
  matrix_free(&matrix);
  json_t *json = opening_json(&opening);
  json_object_update_new(json, facts);
  return opening_end(&opening, json, status);
}
