// `collect`: runs a command unchanged, and keeps each of its back-end failures for triage.
#include "capture/watch.h"
#include "cli/commands.h"
#include "cli/failing_command.h"
#include "compiler/disassemble.h"
#include "diagnostics/shown_failure.h"
#include "input/load.h"
#include "input/module_comments.h"
#include "reduce/build_toolchain.h"
#include "report/lit.h"
#include "support/file.h"
#include "toolchain/discovery.h"

#include <inttypes.h>
#include <string.h>

// By the toolchain that wrote it; empty if that cannot be had.
static struct text text_of(const struct settings *settings, struct input *input,
                           const struct cancel *cancel) {
  FREED_BY(input_settings_free) struct input_settings own = {.settings = *settings};
  FREED_BY(command_free) struct command command = command_copy(input->commands.items);
  FREED_BY(problem_free) struct problem problem = {0};
  FREED char *error = NULL;
  struct text text = {0};
  if (!input->is_bitcode) {
    text_add(&text, input->module.data);
  } else if (input_settings_take_toolchain(&own, input, cancel, &error) && own.settings.llvm) {
    struct engine_setup setup = {engines_find(settings->engines, own.settings.llvm),
                                 {TOOL_NONE, .only_edits = true},
                                 &(struct list){0}};
    if (!session_convert(&setup, &input->module, FORMAT_TEXT, &text))
      text_free(&text);
  } else if (own.binary) {
    command.binary = binary_beside(own.binary, &command);
    disassemble(&command, &input->module, cancel, &text, &problem);
  }
  return text;
}

// The name is a hash of the module and its command, so a rebuild or a parallel job adds nothing
// twice.
static bool keep(const struct invocation *invocation, struct input *input, char **error) {
  const struct options *options = invocation->options;
  FREED_BY(text_free) struct text module = text_of(&options->settings, input, NULL), file = {0};
  if (input->is_mir)
    input->commands.items->tool = TOOL_LLC_ON_MIR;
  const struct file_form *form = command_form(input->commands.items);
  FREED char *first = command_line(input->commands.items), *second = command_line(&input->pipe_to);
  FREED char *run = input->pipe_from.flags.count ? xformat("; RUN: %s < %%s | %s", first, second)
                                                 : lit_run_line(input->commands.items);
  const struct text *content = module.length ? &file : &input->module;
  uint64_t hash = hash_bytes(input->module.data, input->module.length) ^ hash_string(run);
  FREED char *path =
      xformat("%s/%016" PRIx64 "%s", options->output, hash, module.length ? form->ending : ".bc");
  text_format(&file, "%s\n", run);
  if (input->release)
    text_format(&file, "%s LLVM %s: a failure of a build\n", form->comment, input->release);
  if (input->build.shown)
    replace_string(&input->build.shown, shown_excerpt(input->build.shown));
  module_comments_write(&input->build, *form->comment, &file);
  text_format(&file, "%s END.\n\n%s", form->comment, module.length ? module.data : "");
  if (!module.length)
    console_error(invocation->console,
                  "nothing here can print %s as text, so it lacks its command: %s", path, first);
  bool ok = folder_create(options->output, error) &&
            file_replace(path, content->data, content->length, error);
  if (ok)
    console_say(invocation->console, "amdgpu-reduce: collected %s", path);
  return ok;
}

enum exit_status command_collect(const struct invocation *invocation) {
  const struct options *options = invocation->options;
  struct engines *engines = options->settings.engines;
  FREED_BY(watch_free) struct watch watch = {0};
  FREED char *error = NULL;
  bool ok = folder_create(options->output, &error) &&
            watch_for_all(options->build, engines->folder, invocation->stop, &watch, &error);
  if (watch.records.count)
    discover_usual(engines, NULL);
  for (size_t i = 0; ok && i < watch.records.count; i++) {
    FREED_BY(input_free) struct input input;
    ok = watch_read_failure(&watch, i, &input, &error);
    failing_command_meet_toolchain(&options->settings, &input, NULL);
    if (ok && !input.module.length)
      console_note(invocation->console, "nothing is collected of one failure, as %s",
                   failing_command_why_no_module(&input));
    else if (ok)
      ok = keep(invocation, &input, &error);
  }
  if (!ok)
    console_error(invocation->console, "%s", error);
  int status = watch.result.kind == PROCESS_SIGNALLED ? 128 + watch.result.code : watch.result.code;
  return status || ok ? (enum exit_status)status : EXIT_USAGE;
}
