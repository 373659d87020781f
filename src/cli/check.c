// `check`: does the input fail, and how?
#include "cli/input_run.h"
#include "reduce/broken_ir.h"
#include "report/matrix_table.h"
#include "report/result_file.h"
#include "support/printable.h"

#include <stdio.h>
#include <string.h>

static void print_field(const char *name, const char *value) {
  FREED char *safe = printable_in_log(value);
  for (char *line = strtok(safe, "\n"); line; line = strtok(NULL, "\n"), name = "")
    printf("%-11s%s\n", name, line);
}

static void print_failure(const struct baseline *baseline, const struct testcase *testcase) {
  const struct failure *failure = &testcase->failure;
  FREED char *summary = result_summary(baseline, testcase);
  print_field(testcase->gap.kernel ? "worse:" : "failure:", summary);
  if (!testcase->has_failure)
    return;
  print_field("kind:", failure_kind_name(failure->kind));
  print_field("id:", failure->id);
  print_field("weak:", failure->weak ? "yes: the signature names no operation" : "");
  print_field("pass:", failure->pass);
  print_field("function:", failure->function);
  print_field("message:", failure->message);
}

// The input as text, and the command with its triple and GPU. Without a failure, the baseline has
// settled on no release; the oldest that reads the input prints it so that most can read it again.
static char *read_input(const struct baseline *baseline, const struct cancel *cancel,
                        struct command *command) {
  const struct engines *engines = baseline->settings->engines;
  const struct command *given = &baseline->command;
  struct text module = {0};
  for (size_t i = engines->count; !module.length && !baseline->input->is_mir && i--;) {
    FREED_BY(session_close)
    struct session session = {
        {&engines->items[i], {given->tool, .only_edits = true}, &given->flags}, .cancel = cancel};
    if (session_load(&session, &(struct session_module){.bytes = baseline->input->module}, NULL)) {
      if (!baseline->input->is_bitcode)
        text_add(&module, baseline->input->module.data);
      else if (!session_write(&session, FORMAT_TEXT, &module))
        text_free(&module);
      if (module.length)
        *command = command_in_test_style(given, module_detail(&session.details, DETAIL_TRIPLE),
                                         module_detail(&session.details, DETAIL_GPU));
    }
  }
  if (!module.length && baseline->is_edited_as_text) {
    text_add(&module, baseline_input(baseline).module.data);
    *command = command_in_test_style(given, given->triple,
                                     module_detail(&baseline->session.details, DETAIL_GPU));
  }
  return module.data;
}

static bool run_matrix(struct input_run *run, struct matrix *matrix) {
  const struct baseline *baseline = &run->baseline;
  const struct cancel *cancel = &run->alarm.cancel;
  bool fails = run->status == BASELINE_FAILS;
  if (!fails && run->status != BASELINE_NO_FAILURE && run->status != BASELINE_TIMED_OUT)
    return false;
  matrix_prepare(baseline->settings->engines);
  struct command command;
  FREED char *module = read_input(baseline, cancel, &command);
  if (!module)
    return false;
  struct probe probe = probe_make(baseline, fails ? &baseline->testcase.failure : NULL,
                                  baseline->first_test_seconds, cancel);
  matrix_run(&probe, &command, module, matrix);
  command_free(&command);
  return true;
}

// The input compiles as it came, and the matrix has found flags under which it does not.
static void announce_cell(struct input_run *run, const struct matrix *matrix,
                          const struct matrix_cell *cell, json_t *facts) {
  const struct engine *engine = cell->release->engine;
  struct console *console = run->invocation->console;
  FREED_BY(command_free) struct command command = matrix_command(matrix, cell);
  FREED char *line = command_line(&command);
  console_notes(console, &run->input.notes);
  console_say(console,
              "It does not fail as asked with the flags given, but does on LLVM %s with: %s",
              cell->release->name, line);
  run->facts.status = "fails";
  json_object_set_new(facts, "llvm", json_of_bytes(engine ? engine->version : cell->release->name));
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
  struct matrix matrix = {0};
  bool has_matrix =
      options->matrix && run_matrix(&run, &matrix) && !cancel_is_fired(invocation->stop);
  const struct matrix_cell *found =
      has_matrix && run.status != BASELINE_FAILS ? matrix_example(&matrix) : NULL;
  json_t *facts = json_object();
  enum exit_status status = found ? EXIT_DONE : input_run_announce(&run);
  if (run.status == BASELINE_FAILS)
    broken_ir_blame_pass(&run.baseline, &run.baseline.testcase, &run.alarm.cancel);
  struct testcase testcase = run.baseline.testcase;
  if (found) {
    announce_cell(&run, &matrix, found, facts);
    testcase = (struct testcase){.has_failure = true, .failure = found->failure};
  }

  bool json_has_stdout = options->json && strcmp(options->json, "-") == 0;
  bool prints = !json_has_stdout && options->verbosity >= 0;
  if (status == EXIT_DONE && json_has_stdout)
    input_run_describe_failure(&run, &testcase);
  else if (status == EXIT_DONE && prints)
    print_failure(&run.baseline, &testcase);
  if (has_matrix && prints)
    print_matrix(&matrix, status == EXIT_DONE);
  if (has_matrix)
    json_object_set_new(facts, "matrix", matrix_json(&matrix));
  matrix_free(&matrix);
  FREED_BY(advice_free) struct advice advice = {0};
  if (options->json && run.status == BASELINE_FAILS && testcase.has_failure &&
      !run.input.is_bitcode) {
    advice = advice_on_cause(&run.baseline, &testcase, run.input.module.data, &run.alarm.cancel);
    run.facts.advice = &advice;
  }
  json_t *json = input_run_json(&run);
  json_object_update_new(json, facts);
  return input_run_end(&run, json, status);
}
