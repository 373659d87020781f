#include "reduce/glance.h"

#include "compiler/shortcuts.h"
#include "reduce/baseline_setup.h"

#include <string.h>

static char *glance_key(const struct baseline *baseline, const struct failure *failure) {
  const struct engine *engine = baseline->tester.setup.compiler.engine;
  if (!engine || failure->weak || !failure_is_known_by_message(failure->kind))
    return NULL;
  FREED char *flags = list_join(&baseline->command.flags, "\n");
  return xformat("%s %s %d %s", failure->id, engine->name, baseline->command.tool, flags);
}

char *baseline_glance_key(const struct baseline *baseline) {
  return glance_key(baseline, &baseline->testcase.failure);
}

struct glance baseline_glance(const struct settings *settings, const struct input *input,
                              const struct cancel *cancel) {
  const double patience_seconds = 1;
  FREED_ITEMS struct attempts plan = attempts_plan(settings, input);
  if (!plan.count || plan.items->only_edits || input->build.shown || input->is_mir ||
      input->module.length > SMALL_MODULE_BYTES || !settings_shortcuts(settings).stops_at_error)
    return (struct glance){0};
  FREED_BY(baseline_free) struct baseline baseline = {.settings = settings, .input = input};
  baseline_set_up(&baseline, plan.items);
  struct compile_options *options = &baseline.tester.setup.options;
  options->shortcuts =
      (struct shortcuts){.stops_at_error = true, .reuses_children = true, .skips_stack_dump = true};
  options->limits.processor_seconds = patience_seconds;
  options->limits.timeout_seconds = 5 * patience_seconds;
  FREED_BY(test_free)
  struct test test = test_of(candidate_of_module(&baseline.command, &input->module));
  tester_run(&baseline.tester, &test, NULL, cancel);
  return (struct glance){
      test.verdict == VERDICT_KEEPS ? glance_key(&baseline, &test.compilation.failure) : NULL,
      test.compilation.instructions};
}
