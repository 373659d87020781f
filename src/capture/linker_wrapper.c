#include "capture/linker_wrapper.h"

#include "diagnostics/shown_failure.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/lld_link.h"
#include "support/file.h"
#include "syntax/gpus.h"

#include <string.h>

// Of LLVM's tools, only clang-linker-wrapper takes the flag --linker-path.
bool process_is_linker_wrapper(const struct watched_process *process) {
  FOR_ITEMS(word, process->arguments)
    if (starts_with(*word, "--linker-path"))
      return true;
  return false;
}

// Adds the command that does the wrapper's work on the saved module, whose name has its GPU. The
// wrapper's own flags end at "--".
static void add_command(const struct list *arguments, const char *saved, bool is_optimized,
                        struct input *input) {
  FREED_BY(list_free) struct list words = {0}, gpus = {0};
  list_add(&words, is_optimized ? "llc" : "opt");
  gpus_add_named_in(strrchr(saved, '/'), &gpus);
  if (gpus.count)
    list_adopt(&words, xformat("-mcpu=%s", gpus.items[gpus.count - 1]));
  const char *level = "O2";
  for (char **word = arguments->items; word && *word && strcmp(*word, "--") != 0; word++) {
    const char *llvm_flag =
        strcmp(*word, "-mllvm") == 0 ? word[1] : after_prefix(*word, "--offload-opt=");
    if (llvm_flag && *llvm_flag == '-')
      list_add(&words, llvm_flag);
    const char *given_level = after_prefix(*word, "--opt-level=");
    level = given_level ? given_level : level;
  }
  list_adopt(&words, xformat(is_optimized ? "-%s" : "-passes=lto<%s>", level));
  if (is_optimized)
    list_add(&words, "-filetype=obj");
  commands_add_words(&words, input);
}

void linker_wrapper_extract(const struct watched_process *process,
                            const struct rerun_context *context, struct input *input) {
  // The wrapper of a later release only reports that its linker has failed, and that linker is
  // watched as a process of its own.
  if (input->build.shown && !shown_is_of_llvm(input->build.shown))
    return;
  FREED char *error = NULL, *scratch = folder_create_temporary(&error);
  if (!scratch) {
    input->build.why_no_module = xstrdup(error);
    return;
  }
  // With one job, the GPU that fails is the last whose module is saved.
  FREED_BY(list_free) struct list arguments = {0};
  FOR_ITEMS(word, process->arguments) {
    if (!starts_with(*word, "--wrapper-jobs"))
      list_add(&arguments, *word);
    if (word == process->arguments.items)
      list_add(&arguments, "--save-temps");
  }
  FREED_BY(process_result_free)
  struct process_result result = watched_process_rerun(
      process, context, &(struct rerun){.arguments = arguments.items, .scratch = scratch});
  FREED_BY(list_free)
  struct list linked = saved_modules(scratch, ".postlink.bc"),
              optimized = saved_modules(scratch, ".postopt.bc");
  bool is_optimized = optimized.count >= linked.count;
  const struct list *saved = is_optimized ? &optimized : &linked;
  if (saved->count && gunzip_file(saved->items[saved->count - 1], NULL, &input->module, &error))
    add_command(&arguments, saved->items[saved->count - 1], is_optimized, input);
  folder_remove(scratch);
}
