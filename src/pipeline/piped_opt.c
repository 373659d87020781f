#include "pipeline/piped_opt.h"

#include "reduce/attempts.h"
#include "syntax/command_flags.h"

bool piped_opt_run(const struct baseline *baseline, const struct cancel *cancel,
                   struct piped_module *piped) {
  const struct input *input = baseline->input;
  if (!input->pipe_from.flags.count || baseline->compilers->has_command)
    return false;
  FREED_ITEMS struct attempts plan =
      attempts_plan(baseline->compilers, input, baseline_has(baseline, TRAIT_COMPILES));
  FREED_BY(command_free) struct command opt = command_copy(&input->pipe_from);
  // opt gets the user's extra flags too, but for the level and the selector, which are meant for
  // llc.
  FOR_ITEMS(flag, baseline->compilers->extra_flags)
    if (!flag_value(*flag, "O") && !flag_value(*flag, "global-isel"))
      flags_set(&opt.flags, *flag);
  // --timeout and --oracle hang are about llc, so they do not limit opt.
  struct asked_limits limits = {.memory_mb = baseline->settings->limits.memory_mb};
  struct run_request request = {RUN_WHOLE, TO_THE_END,
                                budget_for(PURPOSE_UNATTENDED_TEST, &limits,
                                           (struct workload){.input_bytes = input->module.length}),
                                .output = OUTPUT_READ};
  FOR_ITEMS(attempt, plan) {
    FREED_BY(compilation_free)
    struct compilation run =
        toolchain_run_module(attempt->toolchain, &opt, &input->module, &request, cancel);
    if (process_succeeded(&run.result) && run.result.output.length) {
      *piped = (struct piped_module){text_copy(&run.result.output), attempt->toolchain->version};
      return true;
    }
  }
  return false;
}

void piped_module_become_input(struct piped_module *piped, struct input *input) {
  text_free(&input->module);
  input->module = piped->module;
  piped->module = (struct text){0};
  input->is_bitcode = false;
  replace_string(&input->release, xstrdup(piped->version));
  ARRAY_FREE(input->commands, command_free);
  ARRAY_PUSH(input->commands, command_copy(&input->pipe_to));
  FREED char *line = command_line(&input->pipe_from);
  list_adopt(&input->notes,
             xformat("llc fails only on the output of %s, so that output is reduced", line));
}

void piped_module_free(struct piped_module *piped) {
  text_free(&piped->module);
}
