#include "analysis/provenance.h"

#include "diagnostics/dag_dump.h"
#include "diagnostics/machine_dump.h"
#include "diagnostics/pass_dumps.h"
#include "interest/cure_changes.h"
#include "syntax/command_flags.h"
#include "syntax/tokens.h"

#include <string.h>

static const char no_combiner[] = "-combiner-disabled";

// Returns what the real llc prints on its way to the failure under these further flags, or NULL if
// it does not fail alike. `flags` are separated by spaces. `pass` gets the failing pass.
static char *print_failing_run(const struct shortest_command *failing, const char *flags,
                               char **pass) {
  FREED_BY(command_free) struct command command = command_copy(&failing->command);
  list_add_split(&command.flags, flags, " ");
  FREED_BY(test_free) struct test test = {0};
  if (probe_run_for_output(&failing->probe, &command, failing->module, &test) != OUTCOME_SAME)
    return NULL;
  *pass = xstrdup(test.compilation.failure.pass);
  return text_take(&test.compilation.result.diagnostics);
}

// Follows a machine instruction back through the dumps, for as long as they have it.
static void trace_machine_instruction(const struct pass_dumps *dumps, const struct failure *failure,
                                      const char *failing_pass, struct provenance *provenance) {
  const struct pass_dump *last = &dumps->items[dumps->count - 1];
  provenance->instruction = machine_dump_with_operands(last->code, failure->subject);
  // An instruction that the verifier refuses may have been sound when it was made.
  if (!failure_is_of_selection(failure))
    return;
  provenance->maker = *failing_pass ? MAKER_FAILING_PASS : MAKER_UNKNOWN;
  const char *maker = failing_pass;
  for (size_t i = dumps->count; i-- && dumps->items[i].is_machine &&
                                machine_dump_has(dumps->items[i].code, failure->subject);) {
    provenance->maker = MAKER_MACHINE_PASS;
    maker = dumps->items[i].pass;
  }
  provenance->pass = *maker ? xstrdup(maker) : NULL;
}

// Returns the first line of the IR that calls the intrinsic, without its indentation, or NULL.
static char *call_in(const char *code, const char *intrinsic) {
  FREED char *callee = xformat("@%s", intrinsic);
  FOR_LINES(line, code) {
    const char *name = memmem(line, strcspn(line, "\n"), callee, strlen(callee));
    if (*line == ' ' && name && strchr(".(", name[strlen(callee)]))
      return xstrndup(line + strspn(line, " "), strcspn(line + strspn(line, " "), "\n"));
  }
  return NULL;
}

// SelectionDAG names only the intrinsic that it cannot select, so the IR has to show the operands.
static void trace_intrinsic(const struct pass_dumps *dumps, const char *module,
                            const char *intrinsic, struct provenance *provenance) {
  FREED char *call = call_in(dumps->items[dumps->count - 1].code, intrinsic),
             *in_module = call_in(module, intrinsic);
  if (!call)
    return;
  replace_string(&provenance->instruction, xformat("%s\n  %s", provenance->instruction, call));
  provenance->maker = in_module ? MAKER_MODULE : MAKER_IR_CALL;
  for (size_t i = 0; !in_module && !provenance->pass; i++) {
    FREED char *found = call_in(dumps->items[i].code, intrinsic);
    provenance->pass = found ? xstrdup(dumps->items[i].pass) : NULL;
  }
}

// Returns the failing command, changed to end with instruction selection.
static struct command selecting_command(const struct shortest_command *failing) {
  struct command command = command_copy(&failing->command);
  flags_remove(&command.flags, "filetype");
  flags_remove(&command.flags, "stop-before");
  flags_set(&command.flags, "-stop-after=amdgpu-isel");
  return command;
}

// Gives selection the IR as it stands after each pass that changes it, and finds the first on which
// selection fails alike. Only if selection compiles the IR before that pass is the pass to blame.
// Otherwise the pass may merely have prepared the IR, as selection needs it.
static void trace_ir_passes(const struct shortest_command *failing, const struct pass_dumps *dumps,
                            struct provenance *provenance) {
  FREED_BY(command_free) struct command command = selecting_command(failing);
  flags_remove(&command.flags, "start-after");
  flags_set(&command.flags, "-start-before=amdgpu-isel");
  enum outcome before = probe_run(&failing->probe, &command, failing->module, NULL);
  if (before == OUTCOME_SAME)
    provenance->maker = MAKER_NO_IR_PASS;
  for (size_t i = 0; i < dumps->count && before != OUTCOME_SAME; i++) {
    const struct pass_dump *dump = &dumps->items[i];
    if (dump->is_machine || (i && strcmp(dump->code, dump[-1].code) == 0))
      continue;
    enum outcome after = probe_run(&failing->probe, &command, dump->code, NULL);
    if (after == OUTCOME_SAME && (before == OUTCOME_COMPILES || before == OUTCOME_OTHER)) {
      provenance->maker = before == OUTCOME_COMPILES ? MAKER_IR_PASS : MAKER_PERHAPS_IR_PASS;
      provenance->pass = xstrdup(dump->pass);
    }
    before = after;
  }
}

static void try_without_combiner(const struct cure_subject *subject, struct cure_trials *trials,
                                 struct provenance *provenance) {
  const struct shortest_command *failing = subject->failing;
  FREED_BY(command_free) struct command command = selecting_command(failing);
  flags_set(&command.flags, no_combiner);
  provenance->without_combiner = probe_run(&failing->probe, &command, failing->module, NULL);
  if (provenance->without_combiner == OUTCOME_COMPILES)
    cure_trials_add(trials, cure_with_flag(&subject->own, no_combiner));
}

// A release build does not know -debug-only, and then prints no stages.
static void find_stage(const struct shortest_command *failing, struct provenance *provenance) {
  const char *node = provenance->instruction;
  FREED char *pass = NULL,
             *printed = node && *node == 't' && !starts_with(failing->probe.failure->subject, "0x")
                            ? print_failing_run(failing, "-debug-only=isel,isel-dump", &pass)
                            : NULL;
  if (printed)
    provenance->stage = dag_dump_first_stage(printed, node, &provenance->last_stage);
}

static bool is_in_selection_dag(const struct shortest_command *failing) {
  const struct failure *failure = failing->probe.failure;
  return command_selects_instructions(&failing->command) &&
         failure->kind != FAILURE_MACHINE_VERIFIER &&
         (strstr(failure->pass, "DAG->DAG") ||
          (failure_is_of_selection(failure) &&
           !flags_enabled(&failing->command.flags, "global-isel")));
}

struct provenance provenance_find(const struct cure_subject *subject, struct cure_trials *trials) {
  const struct shortest_command *failing = subject->failing;
  const struct failure *failure = failing->probe.failure;
  struct provenance provenance = {0};
  bool is_dag = is_in_selection_dag(failing) && failure->kind != FAILURE_HANG,
       has_instruction = *failure->subject && (failure_is_of_selection(failure) ||
                                               failure->kind == FAILURE_MACHINE_VERIFIER);
  FREED char *pass = NULL,
             *printed =
                 failing->command.tool == TOOL_LLC && (is_dag || has_instruction)
                     ? print_failing_run(failing, "-print-after-all -print-module-scope", &pass)
                     : NULL;
  FREED_BY(pass_dumps_free)
  struct pass_dumps dumps = pass_dumps_read(printed ? printed : "", failure->function);
  if (printed && is_dag)
    provenance.instruction = dag_dump_failing_node(printed);
  else if (printed && dumps.count && dumps.items[dumps.count - 1].is_machine &&
           failure->kind != FAILURE_TRANSLATE)
    trace_machine_instruction(&dumps, failure, pass, &provenance);
  if (!provenance.instruction && has_instruction)
    provenance.instruction = xstrdup(failure->subject);
  // A pass over IR may fail in the words of a legalizer.
  if (!printed || !is_dag || !dumps.count || (*pass && !strstr(pass, "DAG")))
    return provenance;
  const char *intrinsic =
      provenance.instruction ? after_prefix(provenance.instruction, "intrinsic %") : NULL;
  FREED char *name = intrinsic ? xstrdup(intrinsic) : NULL;
  if (name)
    trace_intrinsic(&dumps, failing->module, name, &provenance);
  if (!provenance.maker)
    trace_ir_passes(failing, &dumps, &provenance);
  if (!name)
    try_without_combiner(subject, trials, &provenance);
  find_stage(failing, &provenance);
  return provenance;
}

const char *provenance_made_by(const struct provenance *provenance) {
  if (provenance->without_combiner == OUTCOME_COMPILES)
    return "the DAG combiner";
  return provenance->maker == MAKER_PERHAPS_IR_PASS ? NULL : provenance->pass;
}

void provenance_free(struct provenance *provenance) {
  free(provenance->instruction);
  free(provenance->pass);
  free(provenance->stage);
  free(provenance->last_stage);
}
