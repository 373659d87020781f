#include "cli/opening.h"

#include "reduce/choice.h"
#include "report/result.h"
#include "support/clock.h"
#include "support/error.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

static void show_long_compile(void *context, double seconds, const char *pass) {
  const double suspicious_seconds = 5;
  struct opening *opening = context;
  struct console *console = opening->invocation->console;
  const struct settings *settings = &opening->settings;
  char *where = *pass ? xformat(", in the pass '%s'", pass) : xstrdup("");
  bool could_wait_for_ever = settings->timeout_seconds <= 0 && settings_want_failure(settings) &&
                             !oracle_asks_for_hang(settings->oracle);
  if (seconds >= suspicious_seconds && could_wait_for_ever && !opening->has_hinted_at_hang) {
    opening->has_hinted_at_hang = true;
    console_note(console,
                 "the first compile is still running after %.0f s%s. If that is the bug, stop "
                 "and run again with --oracle hang",
                 seconds, where);
  } else if (console->is_terminal || seconds > suspicious_seconds) {
    console_progress(console, "%s the input%s",
                     settings_compile(settings) ? "compiling" : "testing", where);
  }
  free(where);
}

void opening_begin(struct opening *opening, const struct invocation *invocation) {
  const struct options *options = invocation->options;
  *opening = (struct opening){.invocation = invocation,
                              .path = options->inputs.items[0],
                              .status = FINDING_BAD_INPUT,
                              .settings = options->settings,
                              .started = clock_seconds()};
  opening->facts = (struct run_facts){
      .status = "error", .input_path = opening->path, .is_anonymous = options->settings.anonymizes};
  opening->settings.long_compile = (struct long_compile_observer){opening, show_long_compile};
  choice_wake_engine(&options->settings);
  alarm_start(&opening->alarm, invocation->stop, options->settings.time_limit_seconds);
  opening->writes_json = options->json && opening_check_output(opening, options->json);
}

bool opening_check_output(struct opening *opening, const char *path) {
  const struct options *options = opening->invocation->options;
  if (opening->error || strcmp(path, "-") == 0)
    return !opening->error;
  const char *input = strcmp(opening->path, "-") == 0 ? "/dev/stdin" : opening->path;
  bool is_input = (file_same(path, input) && !file_same(path, "/dev/null")) ||
                  (options->log && file_same(path, options->log));
  for (size_t i = 0; i < options->settings.scripts.count; i++)
    is_input |= file_same(path, options->settings.scripts.items[i]);
  for (size_t i = 0; i < options->oracle_arguments.count; i++)
    is_input |= file_same(path, options->oracle_arguments.items[i]);
  is_input |= opening->input.source_path && file_same(path, opening->input.source_path);
  if (is_input)
    return FAIL(&opening->error, "the output %s is the input itself; choose another name", path);
  return file_check_writable(path, &opening->error);
}

void opening_find(struct opening *opening, enum finding_goal goal) {
  const struct options *options = opening->invocation->options;
  const struct cancel *cancel = &opening->alarm.cancel;
  struct input_options reading = {options->clang, &cancel->is_fired};
  if (opening->error || !input_load(opening->path, &reading, &opening->input, &opening->error) ||
      (options->log && !input_apply_log(options->log, &opening->input, &opening->error)))
    return;
  opening->writes_json = opening->writes_json && opening_check_output(opening, options->json);
  if (opening->error) // only now is a reproducer's source known
    return;
  opening->facts.reading_seconds = clock_seconds() - opening->started;
  opening->status = finding_find(&opening->settings, opening->path, &opening->input, goal, cancel,
                                 &opening->finding);
  opening->facts.finding = &opening->finding;
}

void opening_restart_clock(struct opening *opening) {
  alarm_finish(&opening->alarm);
  alarm_start(&opening->alarm, opening->invocation->stop,
              opening->invocation->options->settings.time_limit_seconds);
}

static void announce_command(const struct opening *opening) {
  const struct finding *finding = &opening->finding;
  struct console *console = opening->invocation->console;
  if (!settings_compile(finding->judge.settings)) {
    console_say(console, "Using LLVM %s to edit, and the test script to judge", finding->version);
    return;
  }
  struct command command = judge_full_command(&finding->judge);
  char *line = command_line(&command);
  char *who = finding->command.binary
                  ? xformat("%s (LLVM %s), editing with LLVM %s", finding->command.binary,
                            finding->version, finding->judge.engine->name)
                  : xformat("LLVM %s", finding->judge.engine->name);
  const char *origin =
      finding->origin || !finding->command.flags.count ? finding->origin : "the command line";
  console_say(console, "Using %s and %s%s: %s", who, origin ? "the flags of " : "no flags",
              origin ? origin : "", line);
  free(who);
  free(line);
  command_free(&command);
}

enum exit_status opening_announce(struct opening *opening) {
  static const struct {
    const char *name;
    enum exit_status exit;
  } outcomes[] = {
      [FINDING_FAILS] = {"fails", EXIT_DONE},
      [FINDING_NO_FAILURE] = {"no-failure", EXIT_NO_FAILURE},
      [FINDING_TIMED_OUT] = {"no-failure", EXIT_NO_FAILURE},
      [FINDING_BAD_INPUT] = {"error", EXIT_USAGE},
      [FINDING_BROKEN] = {"error", EXIT_BROKEN},
      [FINDING_CANCELLED] = {"time-limit", EXIT_NO_FAILURE},
  };
  struct console *console = opening->invocation->console;
  console_notes(console, &opening->input.notes);
  opening->facts.status =
      cancel_is_fired(opening->invocation->stop) ? "interrupted" : outcomes[opening->status].name;
  if (opening->status == FINDING_FAILS) {
    announce_command(opening);
    console_notes(console, &opening->finding.notes);
  } else {
    opening->facts.message = opening->error ? opening->error : opening->finding.message;
    console_error(console, "%s", opening->facts.message);
  }
  return outcomes[opening->status].exit;
}

void opening_describe_failure(const struct opening *opening, const struct specimen *specimen) {
  struct console *console = opening->invocation->console;
  const struct settings *settings = opening->finding.judge.settings;
  char *summary = result_summary(&opening->finding, specimen);
  console_say(console, "%s: %s", specimen->has_failure ? "Failure" : "Keeping", summary);
  free(summary);
  if (specimen->failure.weak && !settings->is_loose && !settings->scripts.count)
    console_note(console, "this signature is weak, as it names no operation; opcodes and element "
                          "types will not change");
}

json_t *opening_json(struct opening *opening) {
  opening->facts.seconds = clock_seconds() - opening->started;
  return json_of_run(&opening->facts);
}

enum exit_status opening_end(struct opening *opening, json_t *json, enum exit_status status) {
  char *error = NULL;
  if (!opening->writes_json) {
    json_decref(json);
  } else if (!json_deliver(json, opening->invocation->options->json, &error)) {
    console_error(opening->invocation->console, "%s", error);
    status = EXIT_USAGE;
  }
  free(error);
  free(opening->error);
  finding_free(&opening->finding);
  input_free(&opening->input);
  alarm_finish(&opening->alarm);
  return status;
}
