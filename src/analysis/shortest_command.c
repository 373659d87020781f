#include "analysis/shortest_command.h"

#include "analysis/printed_result.h"
#include "format/flags/flags_editor.h"
#include "format/formats.h"
#include "reduce/minimizer.h"
#include "reduce/statistics.h"
#include "syntax/command_flags.h"
#include "syntax/target_flags.h"

#include <stdlib.h>
#include <string.h>

// Runs the result once to set up the probe. The time of this run sets the probe's time limit. If
// the failure does not show, the probe switches to the real tool, as some failures show only there.
static void calibrate(struct shortest_command *shortest, const struct baseline *baseline) {
  FREED_BY(test_free) struct test test = {0};
  bool holds =
      probe_run(&shortest->probe, &shortest->command, shortest->module, &test) == OUTCOME_SAME;
  if (holds)
    shortest->probe =
        probe_make(baseline, shortest->probe.failure, test.compile_seconds, shortest->probe.cancel);
  else
    shortest->probe = probe_in_real_tools(&shortest->probe);
}

// Moves the module's target and features into the command's flags, if the failure survives that.
static void move_target_to_flags(struct shortest_command *shortest, const char *gpu, int release) {
  FREED_BY(stripped_module_free)
  struct stripped_module stripped = format_of(&shortest->command)->strip_target(shortest->module);
  struct command command = command_in_test_style(&shortest->command, /*triple=*/"", gpu);
  target_flags_set_gpu(&command.flags, gpu, release);
  flags_list_features(&command.flags, &stripped.features);
  flags_set_features(&command.flags, &stripped.features);
  bool holds = probe_holds(&shortest->probe, &command, stripped.module);
  command_free(holds ? &shortest->command : &command);
  if (holds) {
    shortest->command = command;
    replace_string(&shortest->module, xstrdup(stripped.module));
  }
}

void command_minimize(const struct probe *probe, struct command *given, const char *module) {
  // The search that reduces modules also reduces flags, with an editor whose edits change the
  // command.
  struct statistics statistics = {0};
  FREED_BY(editor_free) struct editor *editor = flags_editor_create();
  struct minimizer minimizer = {
      editor,        &no_edit_policy,          probe_tester(probe), probe->baseline->jobs,
      probe->cancel, .statistics = &statistics};
  struct testcase start = {{(char *)module, strlen(module), 0}, .command = given};
  minimizer_begin_at(&minimizer, &start);
  minimizer_run(&minimizer, NULL);
  struct command command = command_copy(minimizer.current.command);
  command_free(given);
  *given = command;
  minimizer_free(&minimizer);
  free(statistics.milestones.items);
}

struct shortest_command shortest_command_start(const struct baseline *baseline,
                                               const struct testcase *result,
                                               const struct cancel *cancel) {
  const double least_seconds = 0.3, factor = 10;
  struct shortest_command shortest = {
      .probe = probe_make(baseline, &result->failure, baseline->first_test_seconds, cancel),
      .command = command_in_test_style(baseline->command, baseline->command->triple, /*gpu=*/""),
      .editor = result->is_edited_as_text ? NULL : baseline->editor->library,
      .module = printed_module(baseline, result, cancel),
      .short_processor_seconds = least_seconds + factor * result->processor_seconds};
  calibrate(&shortest, baseline);
  return shortest;
}

void shortest_command_shorten(struct shortest_command *shortest) {
  const struct baseline *baseline = shortest->probe.baseline;
  move_target_to_flags(shortest, baseline->gpu, baseline->tester.setup.toolchain->release);
  command_minimize(&shortest->probe, &shortest->command, shortest->module);
}

void shortest_command_free(struct shortest_command *shortest) {
  command_free(&shortest->command);
  free(shortest->module);
  free(shortest->breaking_passes);
  if (shortest->first_complaint)
    failure_free(shortest->first_complaint);
  free(shortest->first_complaint);
}
