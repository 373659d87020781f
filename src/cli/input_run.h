// The steps that the `reduce` and `check` commands share: reading one input, finding its failure,
// telling the user about both, and writing --json.
#pragma once

#include "capture/failure_choice.h"
#include "cli/commands.h"
#include "pipeline/pipeline.h"
#include "process/alarm.h"

struct input_run {
  const struct invocation *invocation;
  const char *path;
  struct alarm alarm; // This alarm fires at --time-limit.
  struct pipeline pipeline;
  // The output paths that the user's command has itself read or written.
  struct list files_of_command;

  // These are the further inputs that the user's command has given, and the index of the next. They
  // are its other failures under --all, and its other modules under --wrong-code.
  struct inputs other_failures;
  size_t next_failure;
  enum baseline_status status;
  struct run_facts facts; // The facts for --json that are known so far.
  double started;

  bool writes_json, has_hinted_at_hang;
  char *error;
};

void input_run_begin(struct input_run *run, const struct invocation *invocation);
// Whether the path can be written, and is none of the run's inputs. If not, the run's error is set.
bool input_run_check_output(struct input_run *run, const char *path);
// Reads the input and finds its failure, unless the run has an error already. The outcome is not
// printed until input_run_announce().
void input_run_find(struct input_run *run, enum baseline_goal goal);
// Turns to the next failure of the user's command, as input_run_find() does to the first. Returns
// false if none is left.
bool input_run_find_next(struct input_run *run, enum baseline_goal goal);
// Gives the next piece of work the whole of --time-limit.
void input_run_restart_clock(struct input_run *run);
// Prints the notes, and either the error or which LLVM and command show the failure.
enum exit_status input_run_announce(struct input_run *run);
void input_run_describe_failure(const struct input_run *run, const struct testcase *testcase);
// Returns the facts that are known so far, with the time that has passed.
json_t *input_run_json(struct input_run *run);
// Writes `json` if --json asks for it, and frees both `json` and the run. Returns `status`, or
// EXIT_USAGE if the JSON cannot be written.
enum exit_status input_run_end(struct input_run *run, json_t *json, enum exit_status status);
