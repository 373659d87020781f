// The entry point of the driver. It sets up signals and limits, parses the command line, chooses
// the toolchains, and runs one of the commands of cli/commands.h.
#include "capture/comgr_replay.h"
#include "capture/watch.h"
#include "cli/choose_compilers.h"
#include "cli/choose_interests.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/install_paths.h"
#include "cli/options.h"
#include "cli/resume.h"
#include "process/alarm.h"
#include "process/cancel.h"
#include "process/inherited.h"
#include "protocol/capture.h"
#include "support/clock.h"
#include "toolchain/toolchains.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static struct cancel stop;
static atomic_int stop_signal;
static int fatal_signal; // The signal that killed the command of `collect`, or 0.

static void on_stop_signal(int signal) {
  stop_signal = signal;
  cancel_fire(&stop); // NOLINT(bugprone-signal-handler): an atomic store and a write
}

static void prepare_process(void) {
  // Fill any closed standard stream with /dev/null. Otherwise a socket would get the stream's
  // number, and our messages would go into that socket. /dev/null is opened for reading, so that
  // writing to the stream still fails.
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
  watch_leave_outer_runs();
  cancel_init(&stop);
  // SA_RESTART is left out, so that a signal also ends a wait to open a pipe.
  struct sigaction stopping = {.sa_handler = on_stop_signal};
  sigaction(SIGINT, &stopping, NULL);
  sigaction(SIGTERM, &stopping, NULL);
  // An ignored SIGCHLD, which a parent can pass on, would lose the exit statuses of our children.
  // With the other two signals ignored, a closed pipe or a limit on file sizes is an ordinary error
  // of write().
  signal(SIGCHLD, SIG_DFL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

// Chooses the compilers within --time-limit, as that runs programs of the user's, which may hang.
static bool find_compilers(struct options *options, char **error) {
  struct alarm alarm = {0};
  alarm_start(&alarm, &stop, options->settings.time_limit_seconds);
  bool ok = choose_compilers(options, &alarm.cancel, error);
  alarm_finish(&alarm);
  return ok;
}

static enum exit_status run(struct options *options, struct console *console,
                            const struct inherited *inherited) {
  static enum exit_status (*const commands[])(const struct invocation *) = {
      [SUBCOMMAND_REDUCE] = command_reduce,
      [SUBCOMMAND_CHECK] = command_check,
      [SUBCOMMAND_TRIAGE] = command_triage,
      [SUBCOMMAND_COLLECT] = command_collect};
  struct invocation invocation = {.options = options,
                                  .console = console,
                                  .stop = &stop,
                                  .started = clock_seconds(),
                                  .inherited = inherited,
                                  .fatal_signal = &fatal_signal};
  FREED char *error = NULL;
  if (!find_compilers(options, &error) || !choose_interests(options, &error)) {
    console_error(console, "%s", error);
    return EXIT_USAGE;
  }
  // The libraries that no engine can use are mentioned only in listings, under -v, and when the
  // user has named a program, whose own library may be among them.
  const struct list *passed_over = &options->settings.compilers.toolchains->passed_over;
  if (options->listing || options->verbosity > 0 || options->settings.compilers.command.binary)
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

// Dies of the signal that killed the user's command. That command has dumped its own core, so this
// process dumps none.
static void die_of_signal(int number) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  signal(number, SIG_DFL);
  raise(number);
}

int main(int argc, char **argv) {
  // The driver starts itself with this flag to repeat a captured compile of ROCm's comgr library,
  // which may crash and so needs a process of its own.
  if (argc == 2 && strcmp(argv[1], COMGR_REPLAY_FLAG) == 0)
    return comgr_replay();
  // The user's command must get the signals and limits that we got, so they are read before they
  // are changed.
  struct inherited inherited = inherited_read();
  prepare_process();
  struct install_paths paths = install_paths_find();
  struct toolchains toolchains;
  struct options options = {.oracle_folder = paths.oracles,
                            .settings.compilers.toolchains = &toolchains};
  FREED char *error = NULL, *no_engines = NULL;
  toolchains_load(paths.engines, &toolchains, &no_engines);
  bool is_parsed = options_parse(argc, argv, &options, &error) &&
                   (options.listing ||
                    (resume_from_header(&options, &error) && options_check(&options, &error)));
  // Only `check` with the user's own program can do without engines, as it edits nothing.
  bool needs_engines =
      options.subcommand != SUBCOMMAND_CHECK || !options.settings.compilers.command.binary;
  enum exit_status status = no_engines && needs_engines ? EXIT_BROKEN
                            : is_parsed                 ? EXIT_DONE
                                                        : EXIT_USAGE;
  struct console console;
  console_open(&console, options.verbosity);
  if (status == EXIT_DONE)
    status = run(&options, &console, &inherited);
  else if (status == EXIT_BROKEN)
    console_error(&console,
                  "this installation of amdgpu-reduce is incomplete; build or install it again: %s",
                  no_engines);
  else
    console_error(&console, "%s", error);
  options_free(&options);
  toolchains_free(&toolchains);
  install_paths_free(&paths);
  if (fatal_signal)
    die_of_signal(fatal_signal);
  return stop_signal ? 128 + stop_signal : (int)status;
}
