// The `check` command tells whether one input fails, and how, without reducing it.
#include "analysis/examine.h"
#include "analysis/explanation.h"
#include "analysis/input_matrix.h"
#include "analysis/matrix.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/input_run.h"
#include "cli/options.h"
#include "diagnostics/failure.h"
#include "process/cancel.h"
#include "reduce/baseline.h"
#include "reduce/baseline_request.h"
#include "report/matrix_table.h"
#include "report/result_json.h"
#include "report/result_wording.h"
#include "support/printable.h"
#include "syntax/command.h"
#include "toolchain/discovery.h"
#include "toolchain/testcase.h"
#include "toolchain/toolchain.h"

#include <stdio.h>
#include <string.h>

// Prints a value beside its name, with further lines aligned under the first. An empty value prints
// nothing.
static void print_field(const char *name, const char *value) {
  FREED char *safe = printable_in_log(value);
  for (char *line = strtok(safe, "\n"); line; line = strtok(NULL, "\n"), name = "")
    printf("%-11s%s\n", name, line);
}

static void print_failure(const struct baseline *baseline, const struct testcase *testcase) {
  const struct failure *failure = &testcase->failure;
  const struct result_wording *wording = wording_of(testcase);
  FREED char *summary = result_summary(baseline, testcase);
  print_field(wording->field, summary);
  if (!testcase->has_failure)
    return;
  print_field("kind:", failure_kind_name(failure->kind));
  print_field("id:", failure->id);
  print_field("weak:", failure->weak ? "yes: the signature names no operation" : "");
  print_field("pass:", failure->pass);
  print_field("function:", failure->function);
  print_field("message:", failure->message);
  FREED_BY(list_free)
  struct list sentences =
      wording->evidence ? wording->evidence(testcase, /*in_full=*/false) : (struct list){0};
  FREED char *evidence = list_join(&sentences, "\n");
  print_field("evidence:", evidence);
}

// Reports a cell of the matrix that fails, for an input that does not fail under its own flags.
static void announce_cell(struct input_run *run, const struct matrix *matrix,
                          const struct matrix_cell *cell, json_t *facts) {
  const struct toolchain *toolchain = cell->release->toolchain;
  struct console *console = run->invocation->console;
  FREED_BY(command_free) struct command command = matrix_command(matrix, cell);
  FREED char *line = command_line(&command);
  console_notes(console, &run->pipeline.input.notes);
  console_say(
      console,
      "The input does not fail as asked under the flags given, but it does on LLVM %s with: %s",
      cell->release->name, line);
  run->facts.status = "fails";
  // The user's own program goes by its name in the matrix, as a release may have the same version.
  json_object_set_new(
      facts, "llvm",
      json_of_bytes(cell->release->is_users_build ? cell->release->name : toolchain->version));
  json_object_set_new(facts, "command", json_of_command(&command));
  json_object_set_new(facts, "failure", json_of_failure(&cell->failure, run->facts.is_anonymous));
}

static void print_matrix(const struct matrix *matrix, bool follows_failure) {
  FREED char *table = matrix_table(matrix, &table_in_terminal), *safe = printable_in_log(table);
  printf("%s%s", follows_failure ? "\n" : "", safe);
}

enum exit_status command_check(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct input_run run;
  input_run_begin(&run, invocation);
  input_run_find(&run, GOAL_CHECK);
  const struct baseline *baseline = run.pipeline.baseline;
  struct matrix matrix = {0};
  bool has_matrix = options->matrix && baseline &&
                    input_matrix_run(baseline, &run.alarm.cancel, &matrix) &&
                    !cancel_is_fired(invocation->stop);
  // If the input does not fail under its own flags, a cell of the matrix that fails counts instead.
  const struct matrix_cell *found =
      has_matrix && run.status != BASELINE_FAILS ? matrix_example(&matrix) : NULL;
  // The members of `facts` are added to the run's JSON at the end, and replace those of the same
  // name.
  json_t *facts = json_object();
  enum exit_status status = found ? EXIT_DONE : input_run_announce(&run);
  // This copy of the test case is shallow. Only its failure may be replaced, and that only if
  // somebody is going to read of it.
  struct testcase testcase = baseline ? baseline->testcase : (struct testcase){0};
  FREED_BY(failure_free) struct failure examined = {0};
  if (run.status == BASELINE_FAILS && testcase.has_failure &&
      (options->json || options->verbosity >= 0)) {
    // The user will compare the words that are printed with those of the launch that was given.
    examined = failure_examine(baseline, &testcase, /*keeps_launch=*/options->launch_path,
                               &run.alarm.cancel);
    testcase.failure = examined;
    run.facts.described = &testcase;
  }
  if (found) {
    announce_cell(&run, &matrix, found, facts);
    testcase = (struct testcase){.has_failure = true, .failure = found->failure};
  }

  // When the JSON takes standard output, the failure is described on standard error instead.
  bool json_has_stdout = options->json && strcmp(options->json, "-") == 0;
  bool prints = !json_has_stdout && options->verbosity >= 0;
  if (status == EXIT_DONE && json_has_stdout)
    input_run_describe_failure(&run, &testcase);
  else if (status == EXIT_DONE && prints)
    print_failure(baseline, &testcase);
  if (has_matrix && prints)
    print_matrix(&matrix, status == EXIT_DONE);
  if (has_matrix)
    json_object_set_new(facts, "matrix", matrix_json(&matrix));
  matrix_free(&matrix);
  // Only the JSON says whether the program or the compiler is at fault. Finding that out takes some
  // dozen compiles, so the cause of a large module stays unknown.
  FREED_BY(explanation_free) struct explanation explanation = {0};
  if (options->json && baseline && run.status == BASELINE_FAILS &&
      testcase_kind(&testcase) == RESULT_OF_FAILURE &&
      testcase.module.length <= SMALL_MODULE_BYTES) {
    discover_all(baseline->compilers->toolchains, &run.alarm.cancel);
    FREED_BY(shortest_command_free)
    struct shortest_command failing =
        shortest_command_start(baseline, &testcase, &run.alarm.cancel);
    explanation =
        explanation_find(&failing, &(struct testcase){.failure = testcase.failure}, EXPLAIN_CAUSE);
    run.facts.explanation = cancel_is_fired(&run.alarm.cancel) ? NULL : &explanation;
  }
  json_t *json = input_run_json(&run);
  json_object_update_new(json, facts);
  return input_run_end(&run, json, status);
}
