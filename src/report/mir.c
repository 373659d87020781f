#include "report/mir.h"

#include "oracle/lines.h"
#include "support/flags.h"

#include <stdlib.h>
#include <string.h>

// A pass may stand several times in the pipeline.
enum { MAX_INSTANCES = 4 };

// "# *** IR Dump Before SI Peephole SDWA (si-peephole-sdwa) ***:" is the one place where llc gives
// both names of a pass. The last such line before the failure is the pass that fails.
static char *last_machine_pass(const struct text *dumps, const struct failure *failure) {
  char *complaint = xstrndup(failure->message, strcspn(failure->message, "\n")), *pass = NULL;
  struct lines lines = lines_open(dumps->data, dumps->length);
  for (char *line; (line = lines_next(&lines)) && !strstr(line, complaint);) {
    const char *name = starts_with(line, "# *** IR Dump Before ") ? strrchr(line, '(') : NULL;
    if (starts_with(line, "*** IR Dump Before ") ||
        (name && !starts_with(name, "(machineverifier"))) {
      free(pass);
      pass = name ? xstrndup(name + 1, strcspn(name + 1, ")")) : NULL;
    }
  }
  lines_close(&lines);
  free(complaint);
  return pass;
}

static char *find_pass(const struct recipe *recipe) {
  struct list flags = {0};
  list_add_all(&flags, &recipe->command.flags);
  list_add(&flags, "-print-before-all");
  struct ending ending;
  char *pass = probe_run_tool(&recipe->probe, &flags, recipe->module, &ending)
                   ? last_machine_pass(&ending.diagnostics, recipe->probe.failure)
                   : NULL;
  ending_free(&ending);
  list_free(&flags);
  return pass;
}

static char *stop_before(const struct recipe *recipe, const char *pass, int instance) {
  struct list flags = {0};
  list_add_all(&flags, &recipe->command.flags);
  flags_remove(&flags, "filetype");
  list_add(&flags, "-simplify-mir");
  list_adopt(&flags, xformat("-stop-before=%s,%d", pass, instance));
  struct ending ending;
  probe_run_tool(&recipe->probe, &flags, recipe->module, &ending);
  bool stopped = ending.kind == ENDING_EXITED && ending.code == 0;
  char *text = stopped ? text_take(&ending.output) : NULL;
  ending_free(&ending);
  list_free(&flags);
  return text;
}

// The file, if the pass alone fails on this MIR.
static char *reproduce(const struct recipe *recipe, const char *pass, const char *body) {
  struct command command;
  command_copy(&command, &recipe->command);
  flags_remove(&command.flags, "filetype");
  list_adopt(&command.flags, xformat("-run-pass=%s", pass));
  char *line = command_line(&command);
  // llc prints strings anew, perhaps as lit directives; lit reads no further than END.
  char *text = xformat("# RUN: %s -o - %%s\n%s\n%s", line,
                       strchr(recipe->module, '"') ? "# END.\n" : "", body);
  list_add(&command.flags, "-x=mir");
  struct probe probe = recipe->probe;
  probe.distrusts_engines = true;
  if (probe_run(&probe, &command, text, NULL) != OUTCOME_SAME) {
    free(text);
    text = NULL;
  }
  free(line);
  command_free(&command);
  return text;
}

struct mir mir_take(const struct recipe *recipe) {
  static const char *const selectors[] = {"DAG->DAG", "IRTranslator"};
  const struct failure *failure = recipe->probe.failure;
  bool may_be_late = !recipe->command.is_opt && failure->kind != FAILURE_IR_VERIFIER;
  for (size_t i = 0; i < COUNT_OF(selectors); i++)
    may_be_late &= !strstr(failure->pass, selectors[i]);
  struct mir mir = {may_be_late ? find_pass(recipe) : NULL, NULL};
  char *body;
  for (int i = 0;
       mir.pass && !mir.text && i < MAX_INSTANCES && (body = stop_before(recipe, mir.pass, i));
       i++) {
    mir.text = reproduce(recipe, mir.pass, body);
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
