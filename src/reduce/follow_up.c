#include "reduce/follow_up.h"

#include "reduce/baseline_finder.h"
#include "reduce/reduction.h"

char *follow_up_reduce(const struct baseline *first, const struct command *command,
                       const char *module, const struct failure *expected,
                       const struct cancel *cancel) {
  const struct engine *engine = first->tester.setup.compiler.engine;
  struct settings settings = *first->settings;
  settings.has_command = true;
  settings.command = *command;
  settings.command.binary = first->command.binary;
  settings.command.triple = NULL;
  settings.llvm = engine && !first->command.binary ? engine->name : settings.llvm;
  settings.extra_flags = (struct list){0};
  settings.long_compile = (struct long_compile_observer){0};
  settings.interests = (struct interests){0};
  interests_add(&settings.interests,
                interest_in_failure((struct failure_wish){.holds_signature = true}));
  struct input input = {.is_mir = command->tool == TOOL_LLC_ON_MIR};
  if (input.is_mir) { // --passes has chosen among those over IR, and MIR is of one release only
    settings.skipped_passes = (struct pass_set){0};
    settings.good = NULL;
  }
  if (settings.good)
    interests_add(&settings.interests, interest_in_good(settings.good));
  text_add(&input.module, module);
  struct baseline baseline;
  struct reduction reduction = {0};
  if (baseline_find(&settings, "", &input, GOAL_REDUCE, cancel, &baseline) == BASELINE_FAILS &&
      failure_alike(expected, &baseline.testcase.failure))
    reduction_run(&baseline, &baseline.testcase, &(struct observer){0}, &reduction);
  char *reduced = reduction.has_result && reduction.status == REDUCTION_DONE
                      ? text_take(&reduction.result.module)
                      : NULL;
  reduction_free(&reduction);
  baseline_free(&baseline);
  text_free(&input.module);
  interests_free(&settings.interests);
  return reduced;
}
