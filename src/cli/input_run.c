#include "cli/input_run.h"

#include "cli/failing_command.h"
#include "input/load.h"
#include "process/program.h"
#include "process/system_limits.h"
#include "reduce/attempts.h"
#include "reduce/piped_commands.h"
#include "report/result_file.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"

#include <errno.h>
#include <float.h>
#include <string.h>

static void show_long_compile(void *context, double seconds, const char *pass) {
  const double suspicious_seconds = 5;
  struct input_run *run = context;
  struct console *console = run->invocation->console;
  const struct settings *settings = &run->own.settings;
  FREED char *where = *pass ? xformat(", in the pass '%s'", pass) : xstrdup("");
  bool could_wait_for_ever = settings->timeout_seconds <= 0 &&
                             settings_have(settings, TRAIT_WANTS_FAILURE) &&
                             !oracle_asks_for_hang(settings->oracle);
  if (seconds >= suspicious_seconds && could_wait_for_ever && !run->has_hinted_at_hang) {
    run->has_hinted_at_hang = true;
    console_note(console,
                 "the first compile is still running after %.0f s%s. If that is the bug, stop "
                 "and run again with --oracle hang",
                 seconds, where);
  } else if (console->is_terminal || seconds > suspicious_seconds) {
    console_progress(console, "%s the input%s",
                     settings_have(settings, TRAIT_COMPILES) ? "compiling" : "testing", where);
  }
}

static void start_alarm(struct input_run *run, double seconds) {
  run->alarm = (struct alarm){.on_fire = engines_continue, .context = run->own.settings.engines};
  alarm_start(&run->alarm, run->invocation->stop, seconds);
}

void input_run_begin(struct input_run *run, const struct invocation *invocation) {
  const struct options *options = invocation->options;
  *run = (struct input_run){.invocation = invocation,
                            .path = options->build ? *options->build : options->inputs.items[0],
                            .status = BASELINE_BAD_INPUT,
                            .own.settings = options->settings,
                            .started = invocation->started};
  run->facts = (struct run_facts){
      .status = "error", .input_path = run->path, .is_anonymous = options->settings.anonymizes};
  run->own.settings.long_compile = (struct long_compile_observer){run, show_long_compile};
  attempts_wake_engine(&options->settings);
  double limit = options->settings.time_limit_seconds,
         left = limit - (clock_seconds() - run->started);
  start_alarm(run, limit <= 0 ? 0 : left > 0 ? left : DBL_MIN);
  run->writes_json = options->json && input_run_check_output(run, options->json);
}

bool input_run_check_output(struct input_run *run, const char *path) {
  const struct options *options = run->invocation->options;
  if (run->error || strcmp(path, "-") == 0)
    return !run->error;
  const char *input = strcmp(run->path, "-") == 0 ? "/dev/stdin" : run->path;
  bool is_input = (file_same(path, input) && !file_same(path, "/dev/null")) ||
                  (options->log && file_same(path, options->log));
  for (size_t i = 0; i < options->scripts.count; i++)
    is_input |= file_same(path, options->scripts.items[i]);
  for (size_t i = 0; i < options->oracle_arguments.count; i++)
    is_input |= file_same(path, options->oracle_arguments.items[i]);
  for (char *const *word = options->build; word && *word; word++)
    is_input |= file_same(path, *word) && !file_is_special(path);
  is_input |= run->input.source_path && file_same(path, run->input.source_path);
  if (is_input)
    return FAIL(&run->error, "the output %s is the input itself; choose another name", path);
  FREED char *why = error_describe(EFBIG);
  if (system_limit_cuts_file(0) && !file_is_special(path))
    return FAIL(&run->error, "cannot write %s: %s", path, why);
  return file_check_writable(path, &run->error);
}

static bool read_input(struct input_run *run) {
  const struct options *options = run->invocation->options;
  if (options->build) {
    enum baseline_status status = failing_command_read(run->invocation, &run->input, &run->error);
    run->status = status == BASELINE_FAILS ? run->status : status;
    input_run_restart_clock(run); // the build takes the time that it takes
    return status == BASELINE_FAILS;
  }
  struct input_options reading =
      input_options_for(&run->own.settings, options->clang, &run->alarm.cancel);
  return input_load(run->path, &reading, &run->input, &run->error) &&
         (!options->log || input_apply_log(options->log, &run->input, &run->error));
}

void input_run_find(struct input_run *run, enum baseline_goal goal) {
  const struct options *options = run->invocation->options;
  const struct cancel *cancel = &run->alarm.cancel;
  if (run->error || !read_input(run) ||
      !input_settings_take_toolchain(&run->own, &run->input, cancel, &run->error))
    return;
  run->writes_json = run->writes_json && input_run_check_output(run, options->json);
  if (run->error) // only now is a reproducer's source known
    return;
  run->facts.reading_seconds = clock_seconds() - run->started;
  run->status =
      baseline_find_piped(&run->own.settings, run->path, &run->input, goal, cancel, &run->baseline);
  run->facts.baseline = &run->baseline;
}

void input_run_restart_clock(struct input_run *run) {
  alarm_finish(&run->alarm);
  start_alarm(run, run->own.settings.time_limit_seconds);
}

static void announce_command(const struct input_run *run) {
  const struct baseline *baseline = &run->baseline;
  struct console *console = run->invocation->console;
  if (!settings_have(baseline->settings, TRAIT_COMPILES)) {
    console_say(console, "Using LLVM %s to edit, and the test script to judge", baseline->version);
    return;
  }
  FREED_BY(command_free) struct command command = baseline_command(baseline);
  FREED char *line = command_line(&command);
  const struct engine *engine = baseline->session.setup.engine,
                      *compiling = baseline->tester.setup.compiler.engine;
  FREED char *how = compiling && !baseline->input->is_mir ? xstrdup(", through its library,")
                    : engine ? xformat(", editing with LLVM %s", engine->name)
                             : xstrdup("");
  FREED char *who =
      baseline->command.binary
          ? xformat("%s (LLVM %s)%s", baseline->command.binary, baseline->version, how)
          : xformat("LLVM %s", compiling ? compiling->name : baseline->version);
  const char *origin =
      baseline->origin || !baseline->command.flags.count ? baseline->origin : "the command line";
  console_say(console, "Using %s and %s%s: %s", who, origin ? "the flags of " : "no flags",
              origin ? origin : "", line);
}

// A shell would have run PATH's llc, and the user may think that we do.
static void note_other_llc(const struct input_run *run) {
  const struct settings *settings = &run->own.settings;
  const char *name = command_tool(&settings->command);
  const struct engine *used =
      run->status == BASELINE_FAILS ? run->baseline.tester.setup.compiler.engine : NULL;
  FREED char *in_path = settings->command.is_bare && !settings->llvm ? program_find(name) : NULL;
  for (size_t i = 0; in_path && i < settings->engines->count; i++) {
    const struct engine *engine = &settings->engines->items[i];
    FREED char *own = engine_tool(engine, name);
    if ((!used || engine == used) && own && file_same(own, in_path))
      return;
  }
  if (in_path)
    console_note(run->invocation->console,
                 "`%s` means %s%s here, and not the one in PATH; for that, write -- %s", name,
                 used ? "LLVM " : "the releases of --list-llvm", used ? used->name : "", in_path);
}

enum exit_status input_run_announce(struct input_run *run) {
  static const struct run_status outcomes[] = {
      [BASELINE_FAILS] = {"fails", EXIT_DONE},
      [BASELINE_NO_FAILURE] = {"no-failure", EXIT_NO_FAILURE},
      [BASELINE_TIMED_OUT] = {"no-failure", EXIT_NO_FAILURE},
      [BASELINE_BAD_INPUT] = {"error", EXIT_USAGE},
      [BASELINE_BROKEN] = {"error", EXIT_BROKEN},
      [BASELINE_CANCELLED] = {"time-limit", EXIT_NO_FAILURE},
  };
  struct console *console = run->invocation->console;
  console_notes(console, &run->input.notes);
  run->facts.status =
      cancel_is_fired(run->invocation->stop) ? "interrupted" : outcomes[run->status].name;
  if (run->status == BASELINE_FAILS) {
    announce_command(run);
    console_notes(console, &run->baseline.notes);
  } else {
    run->facts.message = run->error ? run->error : run->baseline.message;
    console_error(console, "%s", run->facts.message);
  }
  if (run->status == BASELINE_FAILS || run->status == BASELINE_NO_FAILURE)
    note_other_llc(run);
  return outcomes[run->status].exit;
}

void input_run_describe_failure(const struct input_run *run, const struct testcase *testcase) {
  struct console *console = run->invocation->console;
  const struct settings *settings = run->baseline.settings;
  FREED char *summary = result_summary(&run->baseline, testcase);
  console_say(console, "%s: %s",
              testcase->has_failure  ? "Failure"
              : testcase->gap.kernel ? "Worse"
                                     : "Keeping",
              summary);
  if (settings->good && !testcase->gap.kernel)
    console_say(console, "LLVM %s compiles it, and must compile the result",
                settings->good->version);
  if (testcase->failure.weak && settings_have(settings, TRAIT_HOLDS_SIGNATURE))
    console_note(console, "this signature is weak, as it names no operation; opcodes and element "
                          "types will not change");
}

json_t *input_run_json(struct input_run *run) {
  run->facts.seconds = clock_seconds() - run->started;
  return json_of_run(&run->facts);
}

enum exit_status input_run_end(struct input_run *run, json_t *json, enum exit_status status) {
  FREED char *error = NULL;
  if (!run->writes_json) {
    json_decref(json);
  } else if (!json_deliver(json, run->invocation->options->json, &error)) {
    console_error(run->invocation->console, "%s", error);
    status = EXIT_USAGE;
  }

  free(run->error);
  baseline_free(&run->baseline);
  input_free(&run->input);
  input_settings_free(&run->own);
  alarm_finish(&run->alarm);
  return status;
}
