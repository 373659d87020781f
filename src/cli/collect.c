// The `collect` command runs the user's command unchanged, and saves each of its back-end failures
// as a file that `triage` can read.
#include "capture/watch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/failing_command.h"
#include "cli/options.h"
#include "diagnostics/shown_failure.h"
#include "format/editor.h"
#include "format/format.h"
#include "input/input.h"
#include "input/module_comments.h"
#include "pipeline/build_toolchain.h"
#include "process/alarm.h"
#include "process/cancel.h"
#include "protocol/problem.h"
#include "reduce/settings.h"
#include "support/file.h"
#include "syntax/command.h"
#include "syntax/lit.h"
#include "toolchain/budget.h"
#include "toolchain/discovery.h"
#include "toolchain/toolchain.h"
#include "toolchain/toolchains.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Returns the module as text, printed by the toolchain that has written it. The text is empty if
// that toolchain cannot be had.
static struct text module_as_text(const struct settings *settings, struct input *input,
                                  const struct cancel *cancel) {
  if (!input->is_bitcode)
    return text_copy(&input->module);
  struct compiler_choice choice = settings->compilers;
  FREED char *error = NULL;
  struct text text = {0};
  if (!build_toolchain_choose(&choice, input, cancel, &error) || (!choice.llvm && !choice.program))
    return text;
  // An installed release prints the bitcode through its engine, which needs no command. Otherwise
  // the editor gets a command that names the llc or opt beside the build's compiler.
  struct toolchain *library = choice.llvm ? toolchains_find(choice.toolchains, choice.llvm) : NULL;
  FREED_BY(command_free)
  struct command command = library ? (struct command){0} : command_copy(input->commands.items);
  if (!library)
    command.binary = binary_beside(choice.program->program, &command);
  struct open_request request = {
      &input->module,
      .is_bitcode = true,
      .command = &command,
      .library = library,
      .needs_text = true,
      .budget = budget_for(PURPOSE_READING, &settings->limits,
                           (struct workload){.input_bytes = input->module.length}),
      .cancel = cancel};
  FREED_BY(problem_free) struct problem problem = {0};
  FREED_BY(editor_free) struct editor *editor = input->format->open(&request, &problem);
  // An editor that has disassembled the bitcode in order to open it holds the text already.
  if (editor && editor->stand_in.length)
    return text_copy(&editor->stand_in);
  if (editor && !editor->kind->print_input(editor, cancel, &text))
    text_free(&text);
  return text;
}

struct collection {
  const struct invocation *invocation;
  bool has_discovered;
  // The messages are printed after the command has ended, so as not to cut into its output.
  struct list messages;
  char *error;
};

// Writes a file that is named after the hash, and returns its path. If that fails, returns NULL and
// keeps the error for the end of the run.
static char *write_file(struct collection *collection, uint64_t hash, const char *ending,
                        const struct text *content) {
  const char *folder = collection->invocation->options->output;
  char *path = xformat("%s/%016" PRIx64 "%s", folder, hash, ending), *error = NULL;
  if (folder_create(folder, &error) && file_replace(path, content->data, content->length, &error))
    return path;
  replace_string(&collection->error, error);
  free(path);
  return NULL;
}

// Writes a record of a crash whose module could not be captured. Triage counts such a record as an
// input that it could not judge.
static void save_uncaptured_crash(struct collection *collection, const struct build_facts *build) {
  FREED_BY(text_free) struct text file = {0};
  module_comments_write(build, ';', &file);
  FREED char *summary = shown_summary(build->shown ? build->shown : ""),
             *identity = xformat("%s\n%s\n%s", summary, build->why_no_module,
                                 build->source ? build->source : ""),
             *path = write_file(collection, hash_string(identity), UNCAPTURED_ENDING, &file);
  if (path)
    list_adopt(&collection->messages, xformat("recorded a crash without a module in %s, because %s",
                                              path, build->why_no_module));
}

// Returns the RUN lines of a collected file, one for each command that may show the failure. If the
// failure needs opt's output piped into llc, the one line has both commands.
static char *run_lines_of(struct input *input) {
  FREED_BY(list_free) struct list lines = {0};
  FOR_ITEMS(command, input->commands) {
    command->form = input->format->form;
    list_adopt(&lines, lit_run_line(command));
  }
  FREED char *first = command_line(input->commands.items), *second = command_line(&input->pipe_to);
  return input->pipe_from.flags.count ? xformat("; RUN: %s < %%s | %s", first, second)
                                      : list_join(&lines, "\n");
}

// Writes the module with its RUN line. The file's name is a hash of the module, its command and its
// source, so a rebuild or a parallel job adds nothing twice.
static void save_module(struct collection *collection, struct input *input,
                        const struct cancel *cancel) {
  const struct settings *settings = &collection->invocation->options->settings;
  if (!collection->has_discovered)
    discover_usual(settings->compilers.toolchains, cancel);
  collection->has_discovered = true;
  failing_command_add_toolchain(settings, input, cancel);
  FREED_BY(text_free) struct text module = module_as_text(settings, input, cancel), file = {0};
  FREED char *run = run_lines_of(input);
  const struct file_form *form = command_form(input->commands.items);
  uint64_t hash = hash_bytes(input->module.data, input->module.length) ^ hash_string(run) ^
                  (input->build.source ? hash_string(input->build.source) : 0);
  // The comments above the module tell triage which build has failed, and how. The END line keeps
  // lit from taking a string of the module for a directive.
  text_format(&file, "%s\n", run);
  if (input->release)
    text_format(&file, "%s LLVM %s: a failure of a build\n", form->comment, input->release);
  module_comments_write(&input->build, *form->comment, &file);
  text_format(&file, "%s END.\n\n", form->comment);
  text_append(&file, module.data, module.length);
  FREED char *path = module.length ? write_file(collection, hash, form->ending, &file)
                                   : write_file(collection, hash, ".bc", &input->module);
  if (path)
    list_adopt(&collection->messages, xformat("collected %s", path));
  // The bitcode file lacks its command, and might not fail without it.
  if (path && !module.length) {
    FREED char *command = command_line(input->commands.items);
    input->build.why_no_module = xformat("no LLVM here can print %s as text, and bitcode cannot "
                                         "hold its command, which is: %s",
                                         basename(path), command);
    save_uncaptured_crash(collection, &input->build);
  }
}

// Saves one failure of the command. A signal does not stop this step, so that no failure that has
// been seen is lost.
static bool save_failure(void *context, struct input *input) {
  const double least_seconds = 60, seconds_per_byte = 5e-6;
  struct collection *collection = context;
  // The file keeps only those lines of the compiler's output that show the failure.
  if (input->build.shown)
    replace_string(&input->build.shown, shown_excerpt(input->build.shown));
  if (input->build.source)
    replace_string(&input->build.source, path_from_here(input->build.source));
  if (!input->module.length) {
    save_uncaptured_crash(collection, &input->build);
    return true;
  }
  struct alarm alarm = {0};
  alarm_start(&alarm, NULL, least_seconds + seconds_per_byte * (double)input->module.length);
  save_module(collection, input, &alarm.cancel);
  alarm_finish(&alarm);
  return true;
}

enum exit_status command_collect(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct collection collection = {.invocation = invocation};
  struct watch_request request = {.command = options->build,
                                  .inherited = invocation->inherited,
                                  .engine_folder = options->settings.compilers.toolchains->folder,
                                  .output = STDOUT_FILENO,
                                  .errors = STDERR_FILENO,
                                  .hang_seconds = failing_command_hang_seconds(&options->settings),
                                  .receive = save_failure,
                                  .context = &collection};
  FREED_BY(watch_result_free) struct watch_result watch = {0};
  FREED char *error = NULL;
  if (folder_create(options->output, &error) && !cancel_is_fired(invocation->stop))
    watch_command(&request, &watch, &error);
  FOR_ITEMS(message, collection.messages)
    console_say(invocation->console, "amdgpu-reduce: %s", *message);
  list_free(&collection.messages);
  if (collection.error)
    replace_string(&error, collection.error);
  if (error)
    console_error(invocation->console, "%s", error);
  // `collect` ends as its command did, so that a build script sees no difference. An error of its
  // own shows in the status only if the command has succeeded.
  if (WIFSIGNALED(watch.wait_status)) {
    *invocation->fatal_signal = WTERMSIG(watch.wait_status);
    return (enum exit_status)(128 + WTERMSIG(watch.wait_status));
  }
  return watch.wait_status || !error ? (enum exit_status)WEXITSTATUS(watch.wait_status)
                                     : EXIT_USAGE;
}
