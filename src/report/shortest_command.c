#include "report/shortest_command.h"

#include "reduce/minimizer.h"
#include "report/result_file.h"
#include "report/strip_target.h"
#include "syntax/command_flags.h"
#include "syntax/target_flags.h"

#include <stdlib.h>
#include <string.h>

// Some failures show in the real tool alone. This also times the result, for the timeout.
static void calibrate(struct shortest_command *shortest, const struct baseline *baseline) {
  FREED_BY(test_free) struct test test = {0};
  bool holds =
      probe_run(&shortest->probe, &shortest->command, shortest->module, &test) == OUTCOME_SAME;
  if (holds)
    shortest->probe =
        probe_make(baseline, shortest->probe.failure, test.compile_seconds, shortest->probe.cancel);
  shortest->probe.uses_real_tools |= !holds;
}

static void move_target_to_flags(struct shortest_command *shortest, const char *gpu, int release) {
  FREED_BY(stripped_module_free) struct stripped_module stripped = strip_target(shortest->module);
  struct command command = command_in_test_style(&shortest->command, "", gpu);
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
  struct statistics statistics = {0};
  struct minimizer minimizer = {domain_of_flags(), probe_tester(probe, given), probe->settings,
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

struct shortest_command shortest_command_find(const struct baseline *baseline,
                                              const struct testcase *result,
                                              const struct cancel *cancel) {
  struct shortest_command shortest = {
      .probe = probe_make(baseline, &result->failure, baseline->first_test_seconds, cancel),
      .command = command_in_test_style(&baseline->command, baseline->command.triple, ""),
      .editor = result->is_edited_as_text ? NULL : baseline->session.setup.engine,
      .module = result_module(baseline, result)};
  calibrate(&shortest, baseline);
  move_target_to_flags(&shortest, baseline->gpu,
                       compiler_release(&baseline->tester.setup.compiler));
  command_minimize(&shortest.probe, &shortest.command, shortest.module);
  return shortest;
}

void shortest_command_free(struct shortest_command *shortest) {
  command_free(&shortest->command);
  free(shortest->module);
  free(shortest->breaking_passes);
  if (shortest->first_complaint)
    failure_free(shortest->first_complaint);
  free(shortest->first_complaint);
}
