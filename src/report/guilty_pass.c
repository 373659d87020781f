#include "report/guilty_pass.h"

#include "reduce/follow_up.h"
#include "report/lit.h"
#include "report/strip_target.h"
#include "syntax/command_flags.h"
#include "syntax/pipeline.h"

#include <string.h>

static struct command with_pipeline(const struct command *given, const char *pipeline) {
  struct command command = command_copy(given);
  flags_remove(&command.flags, "O");
  flags_set_value(&command.flags, "passes", pipeline);
  return command;
}

static bool take_if_it_fails(struct shortest_command *shortest, const char *pipeline,
                             const char *module) {
  struct command command = with_pipeline(&shortest->command, pipeline);
  bool holds = probe_holds(&shortest->probe, &command, module);
  command_free(holds ? &shortest->command : &command);
  if (holds) {
    shortest->command = command;
    replace_string(&shortest->module, xstrdup(module));
  }
  return holds;
}

// So that the passes of default<O3> or -O3 can be taken out one by one.
static void spell_out(struct shortest_command *shortest) {
  const struct list *flags = &shortest->command.flags;
  const char *given = flags_get(flags, "passes");
  if (shortest->command.tool != TOOL_OPT || (given ? !strstr(given, "<O") : !flags_get(flags, "O")))
    return;
  FREED_BY(command_free) struct command asking = command_copy(&shortest->command);
  flags_set(&asking.flags, "-print-pipeline-passes");
  FREED_BY(test_free) struct test test = {0};
  probe_run_for_output(&shortest->probe, &asking, "", &test);
  const char *printed = test.compilation.result.output.data;
  FREED char *pipeline = pipeline_from_print(printed ? printed : "");
  if (*pipeline && take_if_it_fails(shortest, pipeline, shortest->module))
    command_minimize(&shortest->probe, &shortest->command, shortest->module);
}

// Its passes before `first`, or those from there on.
enum pipeline_side { BEFORE, FROM };
static char *pipeline_side(const char *pipeline, size_t first, enum pipeline_side side) {
  size_t count = pipeline_count(pipeline, PIPELINE_PASS);
  FREED bool *goes = xcalloc(count + 1, sizeof *goes);
  for (size_t i = 0; i < count; i++)
    goes[i] = (i < first) == (side == FROM);
  return pipeline_without(pipeline, PIPELINE_PASS, goes);
}

// The print has a header that the command makes needless.
static void reduce_again(struct shortest_command *shortest, const struct baseline *baseline) {
  const struct probe *probe = &shortest->probe;
  FREED char *reduced = follow_up_reduce(baseline, &shortest->command, shortest->module,
                                         probe->failure, probe->cancel);
  FREED char *disarmed = lit_disarm(reduced ? reduced : shortest->module);
  FREED_BY(stripped_module_free) struct stripped_module stripped = strip_target(disarmed);
  bool holds = probe_holds(probe, &shortest->command, stripped.module);
  replace_string(&shortest->module, xstrdup(holds ? stripped.module : disarmed));
}

// Each costs two runs; more are left only if the search was cut short.
enum { MAX_PASSES = 16 };

static char *own_pipeline(const struct shortest_command *shortest) {
  const char *given =
      shortest->command.tool == TOOL_OPT ? flags_get(&shortest->command.flags, "passes") : NULL;
  return xstrdup(given && pipeline_count(given, PIPELINE_PASS) <= MAX_PASSES ? given : "");
}

// Notes the first passes, if they leave broken IR. If the failure is the verifier's, the rest have
// only changed its complaint: they go, and the first complaint becomes the failure.
static void find_break(struct shortest_command *shortest, const struct baseline *baseline) {
  FREED char *pipeline = own_pipeline(shortest);
  for (size_t count = 1;
       count < pipeline_count(pipeline, PIPELINE_PASS) && !shortest->breaking_passes; count++) {
    FREED char *first_passes = pipeline_side(pipeline, count, BEFORE);
    FREED_BY(command_free) struct command command = with_pipeline(&shortest->command, first_passes);
    FREED_BY(test_free) struct test test = {0};
    probe_run(&shortest->probe, &command, shortest->module, &test);
    if (!test.compilation.has_failure || test.compilation.failure.kind != FAILURE_IR_VERIFIER)
      continue;
    shortest->breaking_passes = xstrdup(first_passes);
    if (shortest->probe.failure->kind != FAILURE_IR_VERIFIER)
      return;
    shortest->first_complaint = xcalloc(1, sizeof *shortest->first_complaint);
    *shortest->first_complaint = failure_copy(&test.compilation.failure);
    replace_string(&shortest->first_complaint->pass, xstrdup(shortest->probe.failure->pass));
    shortest->probe.failure = shortest->first_complaint;
    flags_set_value(&shortest->command.flags, "passes", first_passes);
    reduce_again(shortest, baseline);
  }
}

// Runs as many of the first passes on the module as the failure allows, and takes them out of the
// command. False if it allows none.
static bool advance_module(struct shortest_command *shortest, const struct baseline *baseline) {
  FREED char *pipeline = own_pipeline(shortest);
  for (size_t first = pipeline_count(pipeline, PIPELINE_PASS); first-- > 1;) {
    FREED char *earlier = pipeline_side(pipeline, first, BEFORE),
               *later = pipeline_side(pipeline, first, FROM);
    FREED_BY(command_free) struct command command = with_pipeline(&shortest->command, earlier);
    FREED_BY(test_free) struct test test = {0};
    if (probe_run_for_output(&shortest->probe, &command, shortest->module, &test) ==
            OUTCOME_COMPILES &&
        test.compilation.result.output.length &&
        take_if_it_fails(shortest, later, test.compilation.result.output.data)) {
      if (shortest->probe.failure->kind != FAILURE_HANG)
        reduce_again(shortest, baseline);
      return true;
    }
  }
  return false;
}

void guilty_pass_isolate(struct shortest_command *shortest, const struct baseline *baseline) {
  spell_out(shortest);
  find_break(shortest, baseline);
  shortest->has_advanced = advance_module(shortest, baseline);
  if (shortest->has_advanced || shortest->first_complaint)
    command_minimize(&shortest->probe, &shortest->command, shortest->module);
}
