// Runs another program with a deadline, a memory limit and bounded output. Neither the program nor
// its children outlive the call or this process. Any thread may run programs.
#pragma once

#include "process/cancel.h"
#include "support/list.h"
#include "support/process_result.h"

struct program {
  char *const *arguments;         // The first argument is looked up in PATH. No shell is involved.
  const char *path;               // The executable to run in place of the first argument, or NULL.
  const struct list *environment; // The program's environment, or NULL to inherit ours.
  const struct text *input;       // The program's standard input, or NULL for none.
  // Without `input`, this descriptor can deliver an input that comes later. It may be NULL.
  const int *input_descriptor;
  const char *folder;    // The program's working folder, or NULL for ours.
  struct list variables; // Each NAME=VALUE is added to the program's environment.
  // The control socket of a fork server that has run these arguments up to reading its input, or
  // NULL. The server forks in place of starting a new process. Only such a fork obeys
  // the next two limits, which are 0 for no limit.
  const int *fork_server;
  size_t stack_limit_kb;
  double processor_seconds;
  // A flood of diagnostics loses its middle, unless `keeps_all_diagnostics` is set because they
  // hold a module. The output never loses its middle. A program that writes more than 2 GiB to a
  // stream that is kept whole is stopped.
  bool wants_output, keeps_all_diagnostics;
  // This function, unless it is NULL, is called as standard error grows. If it returns true, the
  // program is killed and counts as aborted.
  bool (*may_stop_early)(const struct text *diagnostics);
  bool symbolize;              // Whether a crashing LLVM tool may run its slow symbolizer.
  double timeout_seconds;      // A program with a timeout of 0 does not start; write NO_LIMIT.
  size_t memory_limit_mb;      // The limit is 0 for no limit.
  const struct cancel *cancel; // The cancel may be NULL.
};

// A program that cannot be started ends as PROCESS_NOT_RUN, with the reason in its diagnostics.
struct process_result program_run(const struct program *program);
// Returns the path of the executable, or NULL. A name without a slash is looked up in PATH.
char *program_find(const char *name);

// Puts NAME=VALUE in the place of any variable of that name.
void environment_set(struct list *environment, const char *variable);
