#include "reduce/piped_commands.h"

#include "reduce/attempts.h"
#include "reduce/baseline_finder.h"
#include "syntax/command_flags.h"

// With the first compiler that gets through.
static bool run_opt(const struct settings *settings, struct input *input,
                    const struct cancel *cancel) {
  FREED_ITEMS struct attempts plan = attempts_plan(settings, input);
  FREED_BY(command_free) struct command opt = command_copy(&input->pipe_from);
  FOR_ITEMS(flag, settings->extra_flags)
    if (!flag_value(*flag, "O") && !flag_value(*flag, "global-isel"))
      flags_set(&opt.flags, *flag);
  FOR_ITEMS(attempt, plan) {
    struct compiler compiler = attempt_compiler(attempt, settings, settings->command.binary);
    FREED_BY(candidate_free) struct candidate candidate = candidate_of_module(&opt, &input->module);
    FREED_BY(compilation_free)
    struct compilation run = compiler_run(
        &compiler, &candidate,
        &(struct compile_options){.output = OUTPUT_READ,
                                  .limits.timeout_seconds = settings->patience_seconds},
        cancel);
    if (process_succeeded(&run.result) && run.result.output.length) {
      text_free(&input->module);
      text_append(&input->module, run.result.output.data, run.result.output.length);
      replace_string(&input->release, xstrdup(compiler.version));
      return true;
    }
  }
  return false;
}

enum baseline_status baseline_find_piped(const struct settings *settings, const char *path,
                                         struct input *input, enum baseline_goal goal,
                                         const struct cancel *cancel, struct baseline *baseline) {
  enum baseline_status status = baseline_find(settings, path, input, goal, cancel, baseline);
  if (status != BASELINE_NO_FAILURE || !input->pipe_from.flags.count || settings->has_command ||
      !run_opt(settings, input, cancel))
    return status;
  baseline_free(baseline);
  input->is_bitcode = false;
  ARRAY_FREE(input->commands, command_free);
  ARRAY_PUSH(input->commands, command_copy(&input->pipe_to));
  FREED char *line = command_line(&input->pipe_from);
  list_adopt(&input->notes, xformat("the module is the output of %s", line));
  return baseline_find(settings, path, input, goal, cancel, baseline);
}
