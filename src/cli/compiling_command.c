#include "cli/compiling_command.h"

#include "cli/options.h"
#include "input/load.h"

static bool keep_module(void *context, struct input *module) {
  struct inputs *modules = context;
  ARRAY_PUSH(*modules, *module);
  *module = (struct input){0};
  return true;
}

enum baseline_status compiling_command_read(const struct invocation *invocation,
                                            struct input *input, struct inputs *others,
                                            struct list *gaps, char **error) {
  const struct settings *settings = &invocation->options->settings;
  FREED_ITEMS struct inputs modules = {0};
  FREED_BY(watch_result_free) struct watch_result watch = {0};
  if (!command_run_watched(invocation,
                           (struct watch_request){.takes_every_module = true,
                                                  .receive = keep_module,
                                                  .context = &modules},
                           &watch, error))
    return BASELINE_BAD_INPUT;
  FOR_ITEMS(module, modules) {
    if (!module->module.length) {
      list_adopt_once(gaps, xformat("a compile of the command has left no module: %s",
                                    module->build.why_no_module));
      input_free(module);
      continue;
    }
    if (!choice_asked_llvm(&settings->compilers))
      failing_command_add_toolchain(settings, module, invocation->stop);
    if (input->module.length)
      ARRAY_PUSH(*others, *module);
    else
      *input = *module;
  }
  if (watch.wait_status || watch.stop_signal)
    list_add(gaps, "the command has not succeeded, so it may not have compiled all its modules");
  if (input->module.length)
    return BASELINE_FAILS;
  list_add(gaps, "the command was not seen to compile any module for an AMD GPU; have the compiler "
                 "write its IR to a file, and give that file");
  *error = list_join(gaps, "\n");
  return BASELINE_UNJUDGED;
}
