#include "capture/failed_process.h"

#include "capture/clang_job.h"
#include "capture/linker_wrapper.h"
#include "diagnostics/shown_failure.h"
#include "input/command_parser.h"
#include "input/find_commands.h"
#include "input/gunzip.h"
#include "input/lld_link.h"
#include "input/response_files.h"
#include "support/file.h"
#include "syntax/command_flags.h"
#include "syntax/triple.h"
#include "toolchain/tool_info.h"

#include <string.h>
#include <sys/stat.h>

struct link_rerun {
  const struct watched_process *process;
  const struct rerun_context *context;
};

static struct process_result run_link(const void *context, char *const *arguments,
                                      const char *scratch) {
  const struct link_rerun *link = context;
  return watched_process_rerun(link->process, link->context,
                               &(struct rerun){.arguments = arguments, .scratch = scratch});
}

// Whether the command or else the module names an AMD GPU. Bitcode has its triple as plain bytes,
// in its table of symbols.
static bool is_for_gpu(const struct command *command, const struct text *module) {
  static const char *const marks[] = {"amdg", "r600", "gfx"};
  const char *architecture = flags_get(&command->flags, "march"),
             *named = architecture ? architecture : flags_get(&command->flags, "mtriple");
  FREED char *line = command_line(command);
  bool has_mark = CONTAINS_ANY(line, marks);
  for (size_t i = 0; i < COUNT_OF(marks); i++)
    has_mark = has_mark || memmem(module->data, module->length, marks[i], strlen(marks[i]));
  return named ? triple_is_amdgpu(named) : has_mark;
}

// Whether the link may have failed in LLVM's code generation. An undefined symbol, or an ordinary
// error in a link for the host, is not worth linking again. lld needs no flag that names the GPU,
// as the bitcode may name it.
static bool link_may_fail_in_llvm(const struct list *arguments, const char *shown) {
  if (!shown) // The link has not ended.
    return true;
  FREED_BY(list_free) struct list llc = {0};
  bool names_gpu = lld_add_llc(arguments, &llc) || list_contains(arguments, "elf64_amdgpu") ||
                   strcasestr(shown, "amdg");
  bool is_of_llvm = shown_is_of_llvm(shown), is_of_symbol = strstr(shown, " symbol");
  return shown_has_crash(shown) ||
         (names_gpu ? is_of_llvm || !is_of_symbol : is_of_llvm && !is_of_symbol);
}

// Takes the module from a failed lld, which compiles bitcode at link time. The link is run again in
// a scratch folder to get that module.
static void extract_link(const struct watched_process *process, const struct rerun_context *context,
                         struct input *input) {
  FREED_BY(list_free)
  struct list arguments = lld_arguments(process->arguments.items + 1, process->folder);
  if (!link_may_fail_in_llvm(&arguments, input->build.shown))
    return;
  struct link_rerun rerun = {process, context};
  FREED char *error = NULL, *scratch = folder_create_temporary(&error);
  struct lld_link link = {process->program, &arguments, scratch, run_link, &rerun};
  bool has_module = scratch && lld_link_extract(&link, input, &error);
  if (scratch)
    folder_remove(scratch);
  // An error in a module for the host is no failure of the AMDGPU back end.
  if (has_module && input->build.shown && !shown_has_crash(input->build.shown) &&
      !is_for_gpu(input->commands.items, &input->module))
    text_free(&input->module);
  // A link of machine code alone has only ordinary errors, and those are not repeated here.
  if (!has_module && (!input->build.shown || shown_has_crash(input->build.shown) || !scratch ||
                      strstr(error, "No space left") || strstr(error, "quota exceeded")))
    input->build.why_no_module = xstrdup(error);
}

// Takes the module and the command from an llc or opt that has failed.
static void extract_tool_run(const struct watched_process *process, struct input *input) {
  FREED_BY(list_free)
  struct list words = response_files_expand(process->arguments.items, process->folder);
  replace_string(&words.items[0], xstrdup(watched_process_tool(process)));
  FREED_BY(list_free) struct list files = command_input_files(&words);
  bool is_named = files.count && strcmp(files.items[0], "-") != 0;
  FREED char *path = watched_process_path(process, is_named ? files.items[0] : "/dev/stdin"),
             *error = NULL;
  struct stat status;
  bool exists = stat(path, &status) == 0;
  if ((!exists || (S_ISREG(status.st_mode) && !status.st_size)) && input->build.shown &&
      shown_has_crash(input->build.shown))
    input->build.why_no_module =
        xstrdup("llc or opt has crashed, and its input file is empty or gone; if the command "
                "writes its output over its input, have it write to another file");
  if (!exists || !commands_add_words(&words, input))
    return;
  // The major version tells later stages which LLVM the input is from.
  FREED char *version = tool_info_version(process->program, NULL);
  input->release = xstrndup(version, strcspn(version, "."));
  if (input->build.why_no_module)
    return;
  if (file_is_special(path)) {
    input->build.why_no_module =
        xstrdup("llc or opt has failed on a module from a pipe, which "
                "cannot be read again; have the command write it to a file");
    return;
  }
  input->source_path = realpath(path, NULL);
  if (!gunzip_file(path, NULL, &input->module, &error)) {
    text_free(&input->module);
    input->build.why_no_module = xformat("the module of llc or opt cannot be read: %s", error);
  } else if (!is_for_gpu(input->commands.items, &input->module)) {
    text_free(&input->module);
    if (input->build.shown && shown_has_crash(input->build.shown))
      input->build.why_no_module =
          xstrdup("llc or opt has crashed, but for another target than AMDGPU");
  }
}

void failed_process_extract(const struct watched_process *process,
                            const struct rerun_context *context, struct input *input) {
  const char *tool = watched_process_tool(process);
  FREED_BY(list_free) struct list clang_job = clang_job_find(process, context);
  if (clang_job.count)
    clang_job_extract(process, &clang_job, context, input);
  else if (process_is_linker_wrapper(process))
    linker_wrapper_extract(process, context, input);
  else if (program_is_lld(tool) && !strstr(tool, "lldb"))
    extract_link(process, context, input);
  else if (command_is_tool(tool))
    extract_tool_run(process, input);
  if (input->commands.count)
    input->build.toolchain = tool_info_banner(process->program, context->cancel);
}
