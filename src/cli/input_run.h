// What reducing and checking have in common: reading one input, finding its failure, telling the
// user about both, and --json.
#pragma once

#include "cli/commands.h"
#include "process/alarm.h"
#include "reduce/build_toolchain.h"
#include "report/result_json.h"

struct input_run {
  const struct invocation *invocation;
  const char *path;
  struct alarm alarm; // --time-limit
  struct input input;
  struct baseline baseline;
  enum baseline_status status;
  struct run_facts facts; // so far
  double started;
  struct input_settings own;
  bool writes_json, has_hinted_at_hang;
  char *error;
};

void input_run_begin(struct input_run *run, const struct invocation *invocation);
// Whether the path can be written, and is none of the run's inputs.
bool input_run_check_output(struct input_run *run, const char *path);
// Reads the input and finds its failure, unless there is an error already. It prints nothing.
void input_run_find(struct input_run *run, enum baseline_goal goal);
// Gives the next piece of work the whole of --time-limit.
void input_run_restart_clock(struct input_run *run);
// Prints the notes, and either the error or which LLVM and command show the failure.
enum exit_status input_run_announce(struct input_run *run);
void input_run_describe_failure(const struct input_run *run, const struct testcase *testcase);
// The facts so far, with the time up to now.
json_t *input_run_json(struct input_run *run);
// Writes `json` if --json asks for it, and takes it.
enum exit_status input_run_end(struct input_run *run, json_t *json, enum exit_status status);
