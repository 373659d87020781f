#include "report/before_pass_mir.h"

#include "diagnostics/lines.h"
#include "syntax/command_flags.h"

#include <stdlib.h>
#include <string.h>

// A pass may stand several times in the pipeline.
enum { MAX_INSTANCES = 4 };

// "# *** IR Dump Before SI Peephole SDWA (si-peephole-sdwa) ***:" is the one place where llc gives
// both names of a pass. The last such line before the failure is the pass that fails.
static char *last_machine_pass(const struct text *dumps, const struct failure *failure) {
  FREED char *complaint = xstrndup(failure->message, strcspn(failure->message, "\n"));
  char *pass = NULL;
  FREED_BY(lines_close) struct lines lines = lines_open(dumps->data, dumps->length);
  for (char *line; (line = lines_next(&lines)) && !strstr(line, complaint);) {
    const char *name = starts_with(line, "# *** IR Dump Before ") ? strrchr(line, '(') : NULL;
    if (starts_with(line, "*** IR Dump Before ") ||
        (name && !starts_with(name, "(machineverifier"))) {
      replace_string(&pass, name ? xstrndup(name + 1, strcspn(name + 1, ")")) : NULL);
    }
  }
  return pass;
}

// Takes the command.
static struct process_result run_real_tool(const struct shortest_command *shortest,
                                           struct command command) {
  struct probe probe = shortest->probe;
  struct compile_options *options = &probe.tester.setup.options;
  probe.uses_real_tools = true;
  options->output = OUTPUT_READ;
  options->backtrace = BACKTRACE_PLAIN;
  FREED_BY(test_free) struct test test = {0};
  probe_run(&probe, &command, shortest->module, &test);
  struct process_result result = test.compilation.result;
  test.compilation.result = (struct process_result){0};

  command_free(&command);
  return result;
}

static char *find_pass(const struct shortest_command *shortest) {
  struct command command = command_copy(&shortest->command);
  list_add(&command.flags, "-print-before-all");
  FREED_BY(process_result_free) struct process_result result = run_real_tool(shortest, command);
  return last_machine_pass(&result.diagnostics, shortest->probe.failure);
}

static char *stop_before(const struct shortest_command *shortest, const char *pass, int instance) {
  struct command command = command_copy(&shortest->command);
  flags_remove(&command.flags, "filetype");
  list_add(&command.flags, "-simplify-mir");
  list_adopt(&command.flags, xformat("-stop-before=%s,%d", pass, instance));
  FREED_BY(process_result_free) struct process_result result = run_real_tool(shortest, command);
  return process_succeeded(&result) ? text_take(&result.output) : NULL;
}

// The file, if the pass alone fails on this MIR.
static char *reproduce(const struct shortest_command *shortest, const char *pass,
                       const char *body) {
  FREED_BY(command_free) struct command command = command_copy(&shortest->command);
  flags_remove(&command.flags, "filetype");
  list_adopt(&command.flags, xformat("-run-pass=%s", pass));
  FREED char *line = command_line(&command);
  // llc prints strings anew, perhaps as lit directives; lit reads no further than END.
  char *text = xformat("# RUN: %s -o - %%s\n%s\n%s", line,
                       strchr(shortest->module, '"') ? "# END.\n" : "", body);
  list_add(&command.flags, "-x=mir");
  struct probe probe = shortest->probe;
  probe.uses_real_tools = true;
  if (probe_run(&probe, &command, text, NULL) != OUTCOME_SAME)
    replace_string(&text, NULL);
  return text;
}

struct mir mir_take(const struct shortest_command *shortest) {
  static const char *const selectors[] = {"DAG->DAG", "IRTranslator"};
  const struct failure *failure = shortest->probe.failure;
  struct compiler real =
      compiler_prefer_binary(&shortest->probe.tester.setup.compiler, &shortest->command);
  bool may_be_late = shortest->command.tool == TOOL_LLC && !real.kind->is_engine &&
                     failure->kind != FAILURE_IR_VERIFIER &&
                     !CONTAINS_ANY(failure->pass, selectors);
  struct mir mir = {may_be_late ? find_pass(shortest) : NULL, NULL};
  char *body;
  for (int i = 0;
       mir.pass && !mir.text && i < MAX_INSTANCES && (body = stop_before(shortest, mir.pass, i));
       i++) {
    mir.text = reproduce(shortest, mir.pass, body);
    free(body);
  }
  if (!mir.text)
    mir_free(&mir);
  return mir;
}

void mir_free(struct mir *mir) {
  free(mir->pass);
  free(mir->text);
  *mir = (struct mir){0};
}
