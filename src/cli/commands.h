// The commands, and the exit statuses that they return.
#pragma once

#include "cli/console.h"
#include "cli/options.h"

enum exit_status {
  EXIT_DONE,
  EXIT_NO_FAILURE,
  EXIT_USAGE,
  EXIT_BROKEN,
  EXIT_NEW_FAILURE,
  EXIT_UNJUDGED,
};

// How a command ends: the "status" of its JSON, and the exit status.
struct run_status {
  const char *name;
  enum exit_status exit;
};

struct invocation {
  const struct options *options;
  struct console *console;
  const struct cancel *stop; // fired by SIGINT or SIGTERM; main() then chooses the exit status
  double started;
};

enum exit_status command_reduce(const struct invocation *invocation);
enum exit_status command_check(const struct invocation *invocation);
enum exit_status command_triage(const struct invocation *invocation);

enum exit_status command_collect(const struct invocation *invocation); // or its command's status
void command_list(const struct options *options); // --help, --version and the --list options
