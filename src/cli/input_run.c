#include "cli/input_run.h"

#include "capture/touched_files.h"
#include "cli/compiling_command.h"
#include "cli/failing_command.h"
#include "cli/output_names.h"
#include "format/formats.h"
#include "process/program.h"
#include "process/system_limits.h"
#include "report/result_wording.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"
#include "toolchain/release.h"

#include <errno.h>
#include <float.h>
#include <string.h>

// Shows that the input's first test is still running. That test has no time limit by default, so
// the user is told once how to reduce a hang.
static void show_long_compile(void *context, double seconds, const char *pass) {
  const double suspicious_seconds = 5;
  struct input_run *run = context;
  struct console *console = run->invocation->console;
  const struct settings *settings = &run->invocation->options->settings;
  FREED char *where = *pass ? xformat(", in the pass '%s'", pass) : xstrdup("");
  bool could_wait_for_ever = settings->limits.timeout_seconds <= 0 &&
                             (settings->interests.traits & TRAIT_WANTS_FAILURE) &&
                             !oracle_asks_for_hang(settings->oracle);
  if (seconds >= suspicious_seconds && could_wait_for_ever && !run->has_hinted_at_hang) {
    run->has_hinted_at_hang = true;
    console_note(console,
                 "the first compile is still running after %.0f s%s. If that is the bug, stop "
                 "and run again with --oracle hang",
                 seconds, where);
  } else if (console->is_terminal || seconds > suspicious_seconds) {
    console_progress(console, "%s the input%s",
                     (settings->interests.traits & TRAIT_COMPILES) ? "compiling" : "testing",
                     where);
  }
}

// Starts the alarm for a time limit, which is 0 for none. When it fires, it also wakes any engine
// that a signal has suspended, as a thread that is writing to that engine would never see the
// cancel.
static void start_alarm(struct input_run *run, double seconds) {
  run->alarm = (struct alarm){.on_fire = toolchains_continue,
                              .context = run->invocation->options->settings.compilers.toolchains};
  alarm_start(&run->alarm, run->invocation->stop, seconds);
}

// Guesses from the file's name whether an LLVM library will read it. A wrong guess costs only time.
static bool may_need_library(const char *path) {
  for (size_t i = 0; i < FORMAT_COUNT; i++)
    if (ends_with(path, formats[i]->form->ending))
      return formats[i]->form->is_read_by_library;
  return true;
}

// Starts the engine of the release that the user has named, so that LLVM loads while the input is
// read.
static void wake_named_release(const struct compiler_choice *choice) {
  const char *asked = choice_asked_llvm(choice);
  struct toolchain *release = asked             ? toolchains_find(choice->toolchains, asked)
                              : choice->program ? choice->program->library
                                                : NULL;
  if (release)
    release_start_loading(release);
}

void input_run_begin(struct input_run *run, const struct invocation *invocation) {
  const struct options *options = invocation->options;
  *run = (struct input_run){.invocation = invocation,
                            .path = options->build ? *options->build : options->inputs.items[0],
                            .status = BASELINE_BAD_INPUT,
                            .started = invocation->started};
  run->facts = (struct run_facts){
      .status = "error", .input_path = run->path, .is_anonymous = options->settings.anonymizes};
  run->pipeline.request = (struct pipeline_request){.settings = &options->settings,
                                                    .path = run->path,
                                                    .clang = options->clang,
                                                    .log = options->log,
                                                    .jobs = options->settings.jobs,
                                                    .long_compile = {run, show_long_compile},
                                                    .stop = invocation->stop};
  if (may_need_library(run->path))
    wake_named_release(&options->settings.compilers);
  double limit = options->settings.time_limit_seconds,
         left = limit - (clock_seconds() - run->started);
  // A limit that is used up already becomes the least positive time, because 0 means no limit.
  start_alarm(run, limit <= 0 ? 0 : left > 0 ? left : DBL_MIN);
  run->writes_json = options->json && input_run_check_output(run, options->json);
}

bool input_run_check_output(struct input_run *run, const char *path) {
  const struct options *options = run->invocation->options;
  if (run->error || strcmp(path, "-") == 0)
    return !run->error;
  const char *input = strcmp(run->path, "-") == 0 ? "/dev/stdin" : run->path;
  bool is_input = (file_same(path, input) && !file_same(path, "/dev/null")) ||
                  (options->log && file_same(path, options->log)) ||
                  (options->launch_path && file_same(path, options->launch_path));
  for (size_t i = 0; i < options->scripts.count; i++)
    is_input |= file_same(path, options->scripts.items[i]);
  for (size_t i = 0; i < options->oracle_arguments.count; i++)
    is_input |= file_same(path, options->oracle_arguments.items[i]);
  for (char *const *word = options->build; word && *word; word++)
    is_input |= file_same(path, *word) && !file_is_special(path);
  is_input |= run->pipeline.input.source_path && file_same(path, run->pipeline.input.source_path);
  if (is_input)
    return FAIL(&run->error, "the output %s is the input itself; choose another name", path);
  FOR_ITEMS(used, run->files_of_command)
    if (file_same(path, *used))
      return FAIL(&run->error,
                  "the command reads or writes %s, so no output may take its place; choose another "
                  "name with -o, --json or --report",
                  path);
  FREED char *why = error_describe(EFBIG);
  // Under `ulimit -f 0` a file can be created but not filled, which is better known before the
  // work.
  if (system_limit_cuts_file(0) && !file_is_special(path))
    return FAIL(&run->error, "cannot write %s: %s", path, why);
  return file_check_writable(path, &run->error);
}

static bool wants_every_module(const struct input_run *run) {
  const struct options *options = run->invocation->options;
  return options->build && options->settings.interests.traits & TRAIT_WANTS_EVERY_MODULE;
}

// Loads the input file, or runs the user's command and takes the module on which it fails.
static bool read_input(struct input_run *run, struct list *gaps) {
  const struct options *options = run->invocation->options;
  if (options->build) {
    // The paths that this run may write are watched during the command, so that no result later
    // replaces a file that the command uses.
    FREED_BY(list_free) struct list outputs = outputs_of_command(options);
    struct file_guard guard = file_guard_start(&outputs);
    enum baseline_status status =
        wants_every_module(run) ? compiling_command_read(run->invocation, &run->pipeline.input,
                                                         &run->other_failures, gaps, &run->error)
                                : failing_command_read(run->invocation, &run->pipeline.input,
                                                       &run->other_failures, &run->error);
    run->files_of_command = file_guard_finish(&guard);
    run->status = status == BASELINE_FAILS ? run->status : status;
    input_run_restart_clock(run); // The time of the build does not count against --time-limit.
    return status == BASELINE_FAILS;
  }
  return pipeline_load(&run->pipeline, &run->alarm.cancel, &run->error);
}

static void reproduce(struct input_run *run, enum baseline_goal goal) {
  // The source of a reproducer is known only now, and --json must not overwrite it.
  run->writes_json =
      run->writes_json && input_run_check_output(run, run->invocation->options->json);
  run->facts.reading_seconds = clock_seconds() - run->started;
  if (run->error || !pipeline_reproduce(&run->pipeline, goal, &run->alarm.cancel, &run->error))
    return;
  run->facts.baseline = run->pipeline.baseline;
  run->status = run->pipeline.baseline->status;
}

bool input_run_find_next(struct input_run *run, enum baseline_goal goal) {
  if (run->next_failure == run->other_failures.count)
    return false;
  pipeline_free(&run->pipeline);
  struct input *next = &run->other_failures.items[run->next_failure++];
  run->pipeline = (struct pipeline){run->pipeline.request, .input = *next};
  *next = (struct input){0};
  run->facts.baseline = NULL;
  run->status = BASELINE_BAD_INPUT;
  input_run_restart_clock(run);
  reproduce(run, goal);
  return true;
}

// Judges the modules of a command in turn. If none is as asked, the run's message speaks of them
// all. `gaps` lists the reasons why the command may have had more modules than were seen.
static void judge_every_module(struct input_run *run, enum baseline_goal goal,
                               const struct list *gaps) {
  FREED_BY(list_free) struct list messages = {0};
  list_add_all(&messages, gaps);
  // The statuses after BASELINE_FAILS are ordered by gravity.
  enum baseline_status gravest = gaps->count ? BASELINE_UNJUDGED : BASELINE_NO_FAILURE;
  do {
    if (run->status == BASELINE_FAILS || run->status == BASELINE_CANCELLED)
      return;
    const struct baseline *baseline = run->pipeline.baseline;
    const char *source = run->pipeline.input.build.source;
    if (run->status == BASELINE_UNJUDGED && !baseline->input_facts.instructions)
      continue; // A file of host code has an empty module for the GPU.
    gravest = run->status > gravest ? run->status : gravest;
    list_adopt(&messages, xformat("%s%s%s", source ? source : "", source ? ": " : "",
                                  run->error ? run->error : baseline->message));
    replace_string(&run->error, NULL);
  } while (input_run_find_next(run, goal));
  if (!messages.count)
    return;
  run->status = gravest;
  run->error = list_join(&messages, "\n");
}

void input_run_find(struct input_run *run, enum baseline_goal goal) {
  FREED_BY(list_free) struct list gaps = {0};
  if (run->error || !read_input(run, &gaps))
    return;
  reproduce(run, goal);
  if (wants_every_module(run) && !run->error)
    judge_every_module(run, goal, &gaps);
}

void input_run_restart_clock(struct input_run *run) {
  alarm_finish(&run->alarm);
  start_alarm(run, run->invocation->options->settings.time_limit_seconds);
}

// Tells the user which compiler and which flags will judge the candidates, and where the flags came
// from.
static void announce_command(const struct input_run *run) {
  const struct baseline *baseline = run->pipeline.baseline;
  struct console *console = run->invocation->console;
  if (!baseline_has(baseline, TRAIT_COMPILES)) {
    console_say(console, "Using LLVM %s to edit the module, and the test script to judge it",
                baseline->toolchain->version);
    return;
  }
  FREED_BY(command_free) struct command command = baseline_command(baseline);
  FREED char *line = command_line(&command);
  const struct toolchain *editor = baseline->editor->library;
  FREED char *how = baseline->toolchain->library ? xstrdup(", through its library,")
                    : editor                     ? xformat(", with LLVM %s to edit,", editor->name)
                                                 : xstrdup("");
  FREED char *who = baseline->command->binary ? xformat("%s (LLVM %s)%s", baseline->command->binary,
                                                        baseline->toolchain->version, how)
                                              : xformat("LLVM %s", baseline->toolchain->name);
  const char *origin =
      baseline->origin || !baseline->command->flags.count ? baseline->origin : "the command line";
  console_say(console, "Using %s and %s%s: %s", who, origin ? "the flags of " : "no flags",
              origin ? origin : "", line);
}

// Notes that a bare `llc` or `opt` after "--" does not mean the program in PATH, which is the one
// that a shell would have run.
static void note_other_llc(const struct input_run *run) {
  const struct settings *settings = &run->invocation->options->settings;
  const char *name = command_tool(&settings->compilers.command);
  const struct toolchain *used =
      run->status == BASELINE_FAILS ? run->pipeline.baseline->toolchain : NULL;
  FREED char *in_path =
      settings->compilers.command.is_bare && !settings->compilers.llvm ? program_find(name) : NULL;
  // No note is needed if the program in PATH belongs to the release that was used, or to any
  // release if none shows a failure.
  FOR_ITEMS(release, *settings->compilers.toolchains) {
    FREED char *own = in_path ? release_tool(*release, name) : NULL;
    if ((!used || *release == used->library) && own && file_same(own, in_path))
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
      [BASELINE_UNJUDGED] = {"cannot-judge", EXIT_UNJUDGED},
      [BASELINE_BAD_INPUT] = {"error", EXIT_USAGE},
      [BASELINE_BROKEN] = {"error", EXIT_BROKEN},
      [BASELINE_CANCELLED] = {"time-limit", EXIT_NO_FAILURE},
  };
  struct console *console = run->invocation->console;
  console_notes(console, &run->pipeline.input.notes);
  run->facts.status =
      cancel_is_fired(run->invocation->stop) ? "interrupted" : outcomes[run->status].name;
  if (run->status == BASELINE_FAILS) {
    announce_command(run);
    console_notes(console, &run->pipeline.baseline->notes);
  } else {
    run->facts.message = run->error ? run->error : run->pipeline.baseline->message;
    console_error(console, "%s", run->facts.message);
  }
  if (run->status == BASELINE_FAILS || run->status == BASELINE_NO_FAILURE)
    note_other_llc(run);
  return outcomes[run->status].exit;
}

void input_run_describe_failure(const struct input_run *run, const struct testcase *testcase) {
  struct console *console = run->invocation->console;
  const struct settings *settings = run->pipeline.baseline->settings;
  FREED char *summary = result_summary(run->pipeline.baseline, testcase);
  console_say(console, "%s: %s", wording_of(testcase)->heading, summary);
  if (settings->compilers.good && wording_of(testcase)->of_good)
    console_say(console, "LLVM %s %s, and must do so with the result",
                settings->compilers.good->version, wording_of(testcase)->of_good);
  if (console->verbosity > 0 && testcase->failure.weak &&
      (settings->interests.traits & TRAIT_HOLDS_SIGNATURE))
    console_note(console,
                 "the message names no operation, so edits keep all opcodes and element types");
}

json_t *input_run_json(struct input_run *run) {
  run->facts.seconds = clock_seconds() - run->started;
  return json_of_run(&run->facts);
}

enum exit_status input_run_end(struct input_run *run, json_t *json, enum exit_status status) {
  FREED char *error = NULL;
  if (!run->writes_json) {
    json_decref(json);
  } else if (!json_write_output(json, run->invocation->options->json, &error)) {
    console_error(run->invocation->console, "%s", error);
    status = EXIT_USAGE;
  }

  free(run->error);
  list_free(&run->files_of_command);
  inputs_free(&run->other_failures);
  pipeline_free(&run->pipeline);
  alarm_finish(&run->alarm);
  return status;
}
