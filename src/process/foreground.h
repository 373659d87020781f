// Runs a user's command as a shell runs a job: in our process group, with our standard input and
// terminal, and with no limit. A signal that is sent to this process reaches the command exactly
// once, and the command decides when it ends. Only one command may run at a time.
#pragma once

#include "process/inherited.h"
#include "support/list.h"

struct foreground_command {
  char *const *arguments; // The first argument is looked up in PATH.
  const struct list *environment;
  int output, errors; // These descriptors become the command's standard output and error.
  const struct inherited *inherited;
};

// From now until foreground_release_signals(), no signal that a command could handle ends this
// process.
void foreground_hold_signals(const struct inherited *inherited);
// Returns the last signal that asked to stop in the meantime, such as SIGINT, or 0.
int foreground_stop_signal(void);
void foreground_release_signals(void);

// Runs the command, and stores its status as waitpid() gives it. Returns false if the command
// cannot be started. Call this function in the main thread, while the signals are held.
bool foreground_run(const struct foreground_command *command, int *wait_status, char **error);
