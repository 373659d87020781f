// Declares the subcommands, what main() gives them, and the exit statuses that they return.
#pragma once

#include "cli/console.h"
#include "cli/options.h"
#include "process/inherited.h"

enum exit_status {
  EXIT_DONE,
  EXIT_NO_FAILURE,
  EXIT_USAGE,
  EXIT_BROKEN,
  EXIT_NEW_FAILURE,
  EXIT_UNJUDGED,
};

// The way in which a command ends, as the "status" of its JSON and as an exit status.
struct run_status {
  const char *name;
  enum exit_status exit;
};

// Everything that main() gives to a command.
struct invocation {
  const struct options *options;
  struct console *console;
  // SIGINT or SIGTERM fires this cancel, and main() then chooses the exit status.
  const struct cancel *stop;
  double started;
  // The state of this process at its start, which the user's command must inherit.
  const struct inherited *inherited;
  // `collect` stores here the signal that killed the user's command, and main() dies of it too.
  int *fatal_signal;
};

enum exit_status command_reduce(const struct invocation *invocation);
enum exit_status command_check(const struct invocation *invocation);
enum exit_status command_triage(const struct invocation *invocation);

// Returns the exit status of the user's command, or EXIT_USAGE if that is 0 and `collect` has
// failed.
enum exit_status command_collect(const struct invocation *invocation);
// Prints the answer to --help, --version or one of the --list options.
void command_list(const struct options *options);
