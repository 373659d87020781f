#include "cli/commands.h"
#include "cli/home.h"
#include "cli/lists.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static struct cancel stop;
static atomic_int stop_signal;

static void on_stop_signal(int signal) {
  stop_signal = signal;
  cancel_fire(&stop); // NOLINT(bugprone-signal-handler): an atomic store and a write
}

static void prepare_process(void) {
  // A closed standard stream's number would go to a socket, and our messages with it.
  int descriptor;
  while ((descriptor = open("/dev/null", O_RDWR)) >= 0 && descriptor <= STDERR_FILENO)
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
  cancel_init(&stop);
  // Without SA_RESTART, so that a signal also ends a wait to open a pipe.
  struct sigaction stopping = {.sa_handler = on_stop_signal};
  sigaction(SIGINT, &stopping, NULL);
  sigaction(SIGTERM, &stopping, NULL);
  signal(SIGCHLD, SIG_DFL);
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
}

static enum exit_status run(const struct options *options, struct console *console) {
  static enum exit_status (*const commands[])(const struct invocation *) = {
      [SUBCOMMAND_REDUCE] = command_reduce,
      [SUBCOMMAND_CHECK] = command_check,
      [SUBCOMMAND_TRIAGE] = command_triage};
  enum exit_status status = EXIT_DONE;
  if (options->listing)
    lists_print(options);
  else
    status = commands[options->subcommand](&(struct invocation){options, console, &stop});
  if (fflush(stdout) == 0)
    return status;
  console_error(console, "cannot write to standard output: %m");
  return EXIT_USAGE;
}

int main(int argc, char **argv) {
  prepare_process();
  struct home home = home_find();
  struct engines engines;
  struct options options = {.oracle_folder = home.oracles, .settings.engines = &engines};
  char *error = NULL;
  enum exit_status status = !engines_load(home.engines, &engines, &error)  ? EXIT_BROKEN
                            : !options_parse(argc, argv, &options, &error) ? EXIT_USAGE
                                                                           : EXIT_DONE;
  struct console console;
  console_open(&console, options.verbosity);
  if (status == EXIT_DONE)
    status = run(&options, &console);
  else
    console_error(&console, "%s%s", status == EXIT_BROKEN ? "cannot find the engines: " : "",
                  error);
  free(error);
  options_free(&options);
  engines_free(&engines);
  home_free(&home);
  return stop_signal ? 128 + stop_signal : (int)status;
}
