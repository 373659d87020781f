#include "cli/failing_command.h"

#include "capture/output_watch.h"
#include "capture/watch.h"
#include "diagnostics/shown_failure.h"
#include "input/load.h"
#include "toolchain/discovery.h"

#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void add_last_lines(struct text *message, const char *printed) {
  enum { LINES = 10, LINE_BYTES = 400 };
  FREED_BY(list_free) struct list lines = list_split(printed ? printed : "", "\n");
  for (size_t i = lines.count > LINES ? lines.count - LINES : 0; i < lines.count; i++)
    text_format(message, "\n%.*s", LINE_BYTES, lines.items[i]);
}

static bool shows_error_of_llvm(const struct list *error_lines) {
  FOR_ITEMS(line, *error_lines)
    if (shown_is_of_llvm(*line))
      return true;
  return false;
}

// Returns a message that says why the command has given no module. The command's last lines are
// repeated only if the user has not just seen them.
static char *explain_missing_module(const struct watch_result *watch, const struct input *input,
                                    bool was_output_hidden) {
  struct text message = {0};
  int status = watch->wait_status;
  if (input->build.why_no_module)
    text_add(&message, input->build.why_no_module);
  else if (watch->stop_signal)
    text_add(&message, "the command was interrupted");
  else if (shows_error_of_llvm(&watch->error_lines))
    text_add(
        &message,
        "the command's output shows an error that may be one of LLVM's back end, but no module "
        "could be taken for it; have the compiler write its IR to a file, and reduce that file");
  else if (!status)
    text_add(&message, "the command succeeds, and nothing in it fails in LLVM's AMDGPU back end");
  else
    text_format(&message,
                "the command ends with %s %d, and no failure of LLVM's AMDGPU optimizer or back "
                "end was seen in it",
                WIFEXITED(status) ? "status" : "signal",
                WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
  if (was_output_hidden)
    add_last_lines(&message, watch->last_bytes.data);
  return text_take(&message);
}

void failing_command_add_toolchain(const struct settings *settings, const struct input *input,
                                   const struct cancel *cancel) {
  struct toolchains *toolchains = settings->compilers.toolchains;
  FREED char *path = input->build.compiler ? realpath(input->build.compiler, NULL) : NULL;
  // The compiler is PREFIX/bin/NAME, so its installation is two levels up.
  if (input->build.library)
    discover_library(toolchains, input->build.library, cancel);
  else if (path && !input->build.front_end)
    free(discover_prefix(toolchains, dirname(dirname(path)), cancel));
  if (input->release)
    discover_library_of_numbered_llc(toolchains, (int)strtol(input->release, NULL, 10), cancel);
  toolchains_test_new(toolchains, cancel);
}

// Keeps the failures until the command has ended, when it is known which of them it has tolerated.
static bool keep_failure(void *context, struct input *failure) {
  enum { MAX_FAILURES = 64 };
  struct inputs *failures = context;
  ARRAY_PUSH(*failures, *failure);
  *failure = (struct input){0};
  return failures->count < MAX_FAILURES;
}

double failing_command_hang_seconds(const struct settings *settings) {
  // A front end's time counts too where its back end cannot be watched, so the default is long.
  const double usual_seconds = 60;
  return !oracle_asks_for_hang(settings->oracle) ? 0
         : settings->limits.timeout_seconds > 0  ? settings->limits.timeout_seconds
                                                 : usual_seconds;
}

// Moves the failures that have a module from `failures` to `others`, and tells the user of the
// rest.
static void keep_other_failures(const struct options *options, struct inputs *failures,
                                struct input *first, struct inputs *others) {
  for (size_t i = 1; i < failures->count; i++) {
    struct input *other = &failures->items[i];
    FREED char *summary = shown_summary(other->build.shown ? other->build.shown : "");
    if (!other->module.length)
      list_adopt_once(&first->notes,
                      xformat("another failure of the command has left no module: %s",
                              other->build.why_no_module));
    else if (!options->all)
      list_adopt(&first->notes,
                 xformat("the command had another failure%s%s%s; give --all to reduce each one",
                         *summary ? " (" : "", summary, *summary ? ")" : ""));
    if (other->module.length && options->all)
      ARRAY_PUSH(*others, *other);
    else
      input_free(other);
  }
}

bool command_run_watched(const struct invocation *invocation, struct watch_request request,
                         struct watch_result *watch, char **error) {
  const struct options *options = invocation->options;
  request.command = options->build;
  request.inherited = invocation->inherited;
  request.engine_folder = options->settings.compilers.toolchains->folder;
  // Both streams of the command go to standard error, as standard output may get the result. Source
  // lines are kept in the module, so that the user can be told where the failure is.
  request.output = request.errors = options->verbosity < 0 ? OUTPUT_HIDDEN : STDERR_FILENO;
  request.keeps_lines = true;
  request.hang_seconds = failing_command_hang_seconds(&options->settings);
  if (cancel_is_fired(invocation->stop))
    watch->stop_signal = SIGINT;
  else if (!watch_command(&request, watch, error))
    return false;
  else if (watch->stop_signal)
    raise(watch->stop_signal); // Now that the command has ended, the signal has its usual effect.
  return true;
}

enum baseline_status failing_command_read(const struct invocation *invocation, struct input *input,
                                          struct inputs *others, char **error) {
  FREED_ITEMS struct inputs failures = {0};
  const struct options *options = invocation->options;
  FREED_BY(watch_result_free) struct watch_result watch = {0};
  if (!command_run_watched(invocation,
                           (struct watch_request){.receive = keep_failure, .context = &failures},
                           &watch, error))
    return BASELINE_BAD_INPUT;
  failures_rank(&failures, &watch.error_lines);
  if (failures.count)
    *input = failures.items[0];
  keep_other_failures(options, &failures, input, others);
  if (!input->module.length) {
    *error = explain_missing_module(&watch, input, /*was_output_hidden=*/options->verbosity < 0);
    return BASELINE_NO_FAILURE;
  }
  // The failing compile knows only its own GPU, but the report names all that the build was for.
  if (watch.gpus)
    replace_string(&input->build.gpus, xstrdup(watch.gpus));
  if (choice_asked_llvm(&options->settings.compilers))
    return BASELINE_FAILS;
  failing_command_add_toolchain(&options->settings, input, invocation->stop);
  FOR_ITEMS(other, *others)
    failing_command_add_toolchain(&options->settings, other, invocation->stop);
  return BASELINE_FAILS;
}
