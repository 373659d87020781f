#include "analysis/guilty_pass.h"

#include "analysis/first_bad_pass.h"
#include "analysis/follow_up.h"
#include "format/formats.h"
#include "syntax/command_flags.h"
#include "syntax/lit.h"
#include "syntax/pipeline.h"

#include <string.h>

static struct command with_pipeline(const struct command *given, const char *pipeline) {
  struct command command = command_copy(given);
  flags_remove(&command.flags, "O");
  flags_set_value(&command.flags, "passes", pipeline);
  return command;
}

// Makes the pipeline and the module those of the shortest command, if they show the failure.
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

// Replaces default<O3> or -O3 with the list of its passes, so that they can be taken out one by
// one.
static void expand_default_pipeline(struct shortest_command *shortest) {
  const struct list *flags = &shortest->command.flags;
  const char *given = flags_get(flags, "passes");
  if (shortest->command.tool != TOOL_OPT || (given ? !strstr(given, "<O") : !flags_get(flags, "O")))
    return;
  FREED_BY(command_free) struct command asking = command_copy(&shortest->command);
  flags_set(&asking.flags, "-print-pipeline-passes");
  FREED_BY(test_free) struct test test = {0};
  probe_run_for_output(&shortest->probe, &asking, /*module=*/"", &test);
  const char *printed = test.compilation.result.output.data;
  FREED char *pipeline = pipeline_from_print(printed ? printed : "");
  if (*pipeline && take_if_it_fails(shortest, pipeline, shortest->module))
    command_minimize(&shortest->probe, &shortest->command, shortest->module);
}

// pipeline_side() returns the passes before the index `first`, or the passes from that index on.
enum pipeline_side { BEFORE, FROM };
static char *pipeline_side(const char *pipeline, size_t first, enum pipeline_side side) {
  size_t count = pipeline_count(pipeline, PIPELINE_PASS);
  FREED bool *is_removed = xcalloc(count + 1, sizeof *is_removed);
  for (size_t i = 0; i < count; i++)
    is_removed[i] = (i < first) == (side == FROM);
  return pipeline_without(pipeline, PIPELINE_PASS, is_removed);
}

// Reduces the module again under the changed command. The result loses its target lines if it fails
// without them, since the command names the target.
static void reduce_again(struct shortest_command *shortest) {
  const struct probe *probe = &shortest->probe;
  FREED char *reduced = follow_up_reduce(probe->baseline, &shortest->command, shortest->module,
                                         probe->failure, probe->cancel);
  // The module goes into a lit test, so text in it that looks like a directive is respelled.
  FREED char *disarmed = lit_disarm(reduced ? reduced : shortest->module);
  FREED_BY(stripped_module_free)
  struct stripped_module stripped = format_of(&shortest->command)->strip_target(disarmed);
  bool holds = probe_holds(probe, &shortest->command, stripped.module);
  replace_string(&shortest->module, xstrdup(holds ? stripped.module : disarmed));
}

// Each pass costs two runs. A pipeline only has more passes left than this if its reduction was cut
// short.
enum { MAX_PASSES = 16 };

// Returns the command's -passes= value, or "" if the command has none or has too many passes.
static char *searchable_pipeline(const struct shortest_command *shortest) {
  const char *given =
      shortest->command.tool == TOOL_OPT ? flags_get(&shortest->command.flags, "passes") : NULL;
  return xstrdup(given && pipeline_count(given, PIPELINE_PASS) <= MAX_PASSES ? given : "");
}

struct prefix_trials {
  const struct shortest_command *shortest;
  const char *pipeline;
  struct failure complaint; // The verifier's failure on the last prefix that it has refused.
};

// Runs the pipeline up to and including this pass. opt verifies its output, so broken IR shows as a
// failure of the verifier.
static enum code_state verify_prefix(void *context, size_t last_pass) {
  struct prefix_trials *trials = context;
  const struct shortest_command *shortest = trials->shortest;
  FREED char *passes = pipeline_side(trials->pipeline, last_pass + 1, BEFORE);
  FREED_BY(command_free) struct command command = with_pipeline(&shortest->command, passes);
  FREED_BY(test_free) struct test test = {0};
  probe_run(&shortest->probe, &command, shortest->module, &test);
  if (!test.compilation.has_failure || test.compilation.failure.kind != FAILURE_IR_VERIFIER)
    return CODE_GOOD;
  failure_free(&trials->complaint);
  trials->complaint = failure_copy(&test.compilation.failure);
  return CODE_BAD;
}

// Looks for a prefix of the pipeline that leaves broken IR, and notes it in `breaking_passes`. If
// the failure is the verifier's, the later passes have only changed its complaint. They are dropped
// then, and the first complaint becomes the failure.
static void find_breaking_passes(struct shortest_command *shortest) {
  FREED char *pipeline = searchable_pipeline(shortest);
  size_t count = pipeline_count(pipeline, PIPELINE_PASS), first;
  struct prefix_trials trials = {shortest, .pipeline = pipeline};
  struct pass_sequence all_but_last = {count ? count - 1 : 0, verify_prefix, &trials,
                                       .stays_bad = false};
  if (!first_bad_pass(&all_but_last, &first) || first == all_but_last.count)
    return;
  shortest->breaking_passes = pipeline_side(pipeline, first + 1, BEFORE);
  if (shortest->probe.failure->kind != FAILURE_IR_VERIFIER) {
    failure_free(&trials.complaint);
    return;
  }
  shortest->first_complaint = xcalloc(1, sizeof *shortest->first_complaint);
  *shortest->first_complaint = trials.complaint;
  replace_string(&shortest->first_complaint->pass, xstrdup(shortest->probe.failure->pass));
  shortest->probe.failure = shortest->first_complaint;
  flags_set_value(&shortest->command.flags, "passes", shortest->breaking_passes);
  reduce_again(shortest);
}

// Runs as many of the first passes on the module as the failure allows, and takes them out of the
// command. Returns false if no pass can be taken out in this way.
static bool advance_module(struct shortest_command *shortest) {
  FREED char *pipeline = searchable_pipeline(shortest);
  for (size_t first = pipeline_count(pipeline, PIPELINE_PASS); first-- > 1;) {
    FREED char *earlier = pipeline_side(pipeline, first, BEFORE),
               *later = pipeline_side(pipeline, first, FROM);
    FREED_BY(command_free) struct command command = with_pipeline(&shortest->command, earlier);
    FREED_BY(test_free) struct test test = {0};
    if (probe_run_for_output(&shortest->probe, &command, shortest->module, &test) ==
            OUTCOME_COMPILES &&
        test.compilation.result.output.length &&
        take_if_it_fails(shortest, later, test.compilation.result.output.data)) {
      // A hang is not reduced again, because each kept candidate would take the whole time limit.
      if (shortest->probe.failure->kind != FAILURE_HANG)
        reduce_again(shortest);
      return true;
    }
  }
  return false;
}

void guilty_pass_isolate(struct shortest_command *shortest) {
  expand_default_pipeline(shortest);
  find_breaking_passes(shortest);
  shortest->has_advanced = advance_module(shortest);
  // A changed module or failure may need fewer flags than before.
  if (shortest->has_advanced || shortest->first_complaint)
    command_minimize(&shortest->probe, &shortest->command, shortest->module);
}
