// Runs another program, contained: it has a deadline, a memory limit and bounded output, and
// neither it nor its children outlive the call or this process. Safe in any thread.
#pragma once

#include "process/cancel.h"
#include "support/list.h"
#include "support/process_result.h"

struct program {
  char *const *arguments;      // the first is looked up in PATH; no shell is involved
  const struct text *input;    // standard input, or NULL for none
  const int *input_descriptor; // or else this one, where the input comes later
  const char *folder;          // to run in, or NULL
  struct list variables;       // each NAME=VALUE, for its environment
  // The control socket of a server that has run these arguments up to their input, or NULL. It
  // forks in place of a new process, and can also lower the stack's limit.
  const int *fork_server;
  size_t stack_limit_kb;
  bool wants_output;
  // Asked as standard error grows. If it says so, the program is killed and counts as aborted.
  bool (*has_said_enough)(const struct text *diagnostics);
  bool symbolize;              // let a crashing LLVM tool run its slow symbolizer
  double timeout_seconds;      // 0: none
  size_t memory_limit_mb;      // 0: none
  const struct cancel *cancel; // may be NULL
};

// A program that cannot be started ends as PROCESS_NOT_RUN, with the reason in its diagnostics.
struct process_result program_run(const struct program *program);
// The path of an executable in PATH, or NULL.
char *program_find(const char *name);

// Puts NAME=VALUE in the place of any variable of that name.
void environment_set(struct list *environment, const char *variable);
