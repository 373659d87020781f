// Describes a process of the watched command, and runs its program a second time to get the module.
#pragma once

#include "process/cancel.h"
#include "support/list.h"
#include "support/process_result.h"

#include <sys/types.h>

struct watched_process {
  pid_t id;
  char *program; // The path of the process's executable.
  char *folder;  // The process's working folder.
  // The arguments start with the tool's own name, also for a tool within LLVM's one program `llvm`.
  struct list arguments, environment;
};

// The settings that every second run shares.
struct rerun_context {
  const char *confine_library; // See preload/confine.c.
  double timeout_seconds;
  const struct cancel *cancel;
};

// Reads the process from /proc. Returns false if it is gone. Free the process in either case.
bool watched_process_read(pid_t id, struct watched_process *process);
bool watched_process_has_ended(pid_t id);
// Whether the process was started with the name of a driver in its environment.
bool watched_process_is_watched(pid_t id);
// Returns the name of the tool that the process runs, such as "clang-19".
const char *watched_process_tool(const struct watched_process *process);
// Returns the path of a loaded library whose path has this part, or NULL.
char *watched_process_find_library(const struct watched_process *process, const char *part);
// Whether the process's standard error is /dev/null or a regular file, which nobody watches.
bool watched_process_is_silenced(const struct watched_process *process);
// Returns the path by which this process can open a file that the watched one has named.
char *watched_process_path(const struct watched_process *process, const char *path);
// Whether the process has a regular file as its standard input, which can be read again.
bool watched_process_reads_file(const struct watched_process *process);

struct rerun {
  const char *program;      // NULL stands for the process's own program.
  char *const *arguments;   // The first argument is the program's name for itself.
  const struct text *input; // Standard input, or NULL.
  struct list variables;    // These NAME=VALUE strings are added to the process's environment.
  const char *scratch;      // The only folder in which the run can write files, or NULL for none.
};

// Runs a program in the folder and the environment of the process, and keeps its output.
struct process_result watched_process_rerun(const struct watched_process *process,
                                            const struct rerun_context *context,
                                            const struct rerun *rerun);
void watched_process_free(struct watched_process *process);
