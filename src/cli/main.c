#include "capture/intercept.h"
#include "cli/choose_compilers.h"
#include "cli/commands.h"
#include "cli/install_paths.h"
#include "process/alarm.h"
#include "protocol/capture.h"
#include "support/clock.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static struct cancel stop;
static atomic_int stop_signal;

static void on_stop_signal(int signal) {
  stop_signal = signal;
  cancel_fire(&stop); // NOLINT(bugprone-signal-handler): an atomic store and a write
}

static void prepare_process(void) {
  // A closed standard stream's number would go to a socket, and our messages with it. Writing
  // to what takes its place still fails.
  int descriptor;
  while ((descriptor = open("/dev/null", O_RDONLY)) >= 0 && descriptor <= STDERR_FILENO)
    continue;
  close(descriptor);
  // Each running test holds several descriptors.
  struct rlimit files;
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    enum { ENOUGH_FILES = 16384 };
    if (files.rlim_cur < ENOUGH_FILES)
      files.rlim_cur = files.rlim_max < ENOUGH_FILES ? files.rlim_max : ENOUGH_FILES;
    setrlimit(RLIMIT_NOFILE, &files);
  }
  unsetenv(CAPTURE_VARIABLE); // within a watched build, our own compilers are none of its jobs
  cancel_init(&stop);
  // Without SA_RESTART, so that a signal also ends a wait to open a pipe.
  struct sigaction stopping = {.sa_handler = on_stop_signal};
  sigaction(SIGINT, &stopping, NULL);
  sigaction(SIGTERM, &stopping, NULL);
  signal(SIGCHLD, SIG_DFL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

static bool find_compilers(struct options *options, char **error) {
  struct alarm alarm = {0};
  alarm_start(&alarm, &stop, options->settings.time_limit_seconds);
  bool ok = choose_compilers(options, &alarm.cancel, error);
  alarm_finish(&alarm);
  return ok;
}

static enum exit_status run(struct options *options, struct console *console) {
  static enum exit_status (*const commands[])(const struct invocation *) = {
      [SUBCOMMAND_REDUCE] = command_reduce,
      [SUBCOMMAND_CHECK] = command_check,
      [SUBCOMMAND_TRIAGE] = command_triage,
      [SUBCOMMAND_COLLECT] = command_collect};
  struct invocation invocation = {options, console, &stop, clock_seconds()};
  FREED char *error = NULL;
  if (!find_compilers(options, &error)) {
    console_error(console, "%s", error);
    return EXIT_USAGE;
  }
  if (options->has_empty_program)
    console_note(console, "the first word after -- is empty and is ignored; if it should name your "
                          "llc, its shell variable is not set");
  const struct list *passed_over = &options->settings.engines->passed_over;
  if (options->listing || options->verbosity > 0 || options->settings.command.binary)
    console_notes(console, passed_over);
  enum exit_status status = EXIT_DONE;
  if (options->listing)
    command_list(options);
  else
    status = commands[options->subcommand](&invocation);
  if (fflush(stdout) == 0)
    return status;
  console_error(console, "cannot write to standard output: %m");
  return EXIT_USAGE;
}

int main(int argc, char **argv) {
  if (argc > 3 && strcmp(argv[1], CAPTURE_JOB_FLAG) == 0)
    return intercept_run(argv + 2);
  prepare_process();
  struct install_paths paths = install_paths_find();
  struct engines engines;
  struct options options = {.oracle_folder = paths.oracles, .settings.engines = &engines};
  FREED char *error = NULL, *no_engines = NULL;
  engines_load(paths.engines, &engines, &no_engines);
  bool is_parsed = options_parse(argc, argv, &options, &error);
  bool needs_engines = options.subcommand != SUBCOMMAND_CHECK || !options.settings.command.binary;
  enum exit_status status = no_engines && needs_engines ? EXIT_BROKEN
                            : is_parsed                 ? EXIT_DONE
                                                        : EXIT_USAGE;
  struct console console;
  console_open(&console, options.verbosity);
  if (status == EXIT_DONE)
    status = run(&options, &console);
  else if (status == EXIT_BROKEN)
    console_error(&console, "cannot find the engines: %s", no_engines);
  else
    console_error(&console, "%s", error);
  options_free(&options);
  engines_free(&engines);
  install_paths_free(&paths);
  return stop_signal ? 128 + stop_signal : (int)status;
}
