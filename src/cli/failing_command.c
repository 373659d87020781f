#include "cli/failing_command.h"

#include "capture/watch.h"
#include "input/command_parser.h"
#include "reduce/attempts.h"
#include "toolchain/discovery.h"

#include <libgen.h>
#include <string.h>

static void add_last_lines(struct text *message, const struct text *printed) {
  enum { LINES = 10, LINE_BYTES = 400 };
  FREED_BY(list_free) struct list lines = list_split(printed->data ? printed->data : "", "\n");
  for (size_t i = lines.count > LINES ? lines.count - LINES : 0; i < lines.count; i++)
    text_format(message, "\n%.*s", LINE_BYTES, lines.items[i]);
}

static char *describe_other_end(const struct process_result *result) {
  struct text message = {0};
  if (process_succeeded(result))
    text_add(&message, "the command succeeds, and nothing in it fails in LLVM's AMDGPU back end");
  else if (result->kind == PROCESS_NOT_RUN)
    text_add(&message, "the command did not run to its end");
  else
    text_format(
        &message,
        "the command ends with %s %d, but not by a failure of LLVM's AMDGPU optimizer or back end",
        result->kind == PROCESS_EXITED ? "status" : "signal", result->code);
  add_last_lines(&message, &result->output);
  add_last_lines(&message, &result->diagnostics);
  return text_take(&message);
}

void failing_command_meet_toolchain(const struct settings *settings, const struct input *input,
                                    const struct cancel *cancel) {
  struct engines *engines = settings->engines;
  struct compiler *good = settings->good ? &settings->good->compiler : NULL;
  const char *good_library = good && good->engine ? good->engine->installation.library : NULL;
  FREED char *path = input->build.compiler ? realpath(input->build.compiler, NULL) : NULL;
  if (path)
    free(discover_prefix(engines, dirname(dirname(path)), cancel));
  if (input->release)
    discover_release(engines, (int)strtol(input->release, NULL, 10), cancel);
  engines_test_new(engines, cancel);
  if (good_library) // a new engine moves the others in their list
    good->engine = engines_find_library(engines, good_library);
}

const char *failing_command_why_no_module(const struct input *input) {
  return command_is_tool(input->build.compiler)
             ? "llc or opt has failed on a module from a pipe, which cannot be read again; have "
               "the command write it to a file"
             : "the crash is in clang's front end, before there is any IR; reduce the source with "
               "C-Vise";
}

enum baseline_status failing_command_read(const struct invocation *invocation, struct input *input,
                                          char **error) {
  const struct options *options = invocation->options;
  FREED_BY(watch_free) struct watch watch;
  console_progress(invocation->console, "running %s", *options->build);
  if (!watch_for_first(options->build, options->settings.engines->folder, invocation->stop, &watch,
                       error))
    return BASELINE_BAD_INPUT;
  if (!watch.records.count) {
    *error = describe_other_end(&watch.result);
    return BASELINE_NO_FAILURE;
  }
  if (!watch_read_failure(&watch, 0, input, error))
    return BASELINE_BROKEN;
  if (!input->module.length) {
    struct text message = {0};
    text_add(&message, failing_command_why_no_module(input));
    add_last_lines(&message, &watch.result.diagnostics);
    *error = text_take(&message);
    return BASELINE_NO_FAILURE;
  }
  if (!attempts_asked_llvm(&options->settings))
    failing_command_meet_toolchain(&options->settings, input, invocation->stop);
  return BASELINE_FAILS;
}
