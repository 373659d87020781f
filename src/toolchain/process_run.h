// Compiles in a process of a real llc, opt or clang.
#pragma once

#include "process/program.h"
#include "toolchain/run.h"

// Everything about a run of a real tool except the module.
struct tool_run {
  const char *tool; // The path of the program.
  const struct command *command;
  const struct run_request *request;
};

// Describes the run as a program that still lacks its input. The program borrows `arguments`,
// which this function fills in. `stop_after` is the last pass to run, or "" for all of them.
struct program tool_run_program(const struct tool_run *run, const char *stop_after,
                                struct list *arguments);
// Runs the tool on the module in a new process, and waits for the result.
struct process_result tool_run_cold(const struct tool_run *run, const struct text *module,
                                    const struct cancel *cancel);
// Returns what -mcpu=help prints.
char *process_help_gpus(const char *program, enum tool tool, const char *triple);
