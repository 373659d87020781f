// What reducing and checking have in common: reading one input, finding its failure, telling the
// user about both, and --json.
#pragma once

#include "cli/commands.h"
#include "pool/alarm.h"
#include "report/json.h"

struct opening {
  const struct invocation *invocation;
  const char *path;
  struct alarm alarm; // --time-limit
  struct input input;
  struct finding finding;
  enum finding_status status;
  struct run_facts facts; // so far
  double started;
  struct settings settings;
  bool writes_json, has_hinted_at_hang;
  char *error;
};

void opening_begin(struct opening *opening, const struct invocation *invocation);
// Whether the path can be written, and is none of the run's inputs.
bool opening_check_output(struct opening *opening, const char *path);
// Reads the input and finds its failure, unless there is an error already. It prints nothing.
void opening_find(struct opening *opening, enum finding_goal goal);
// Gives the next piece of work the whole of --time-limit.
void opening_restart_clock(struct opening *opening);
// Prints the notes, and either the error or which LLVM and command show the failure.
enum exit_status opening_announce(struct opening *opening);
void opening_describe_failure(const struct opening *opening, const struct specimen *specimen);
// The facts so far, with the time up to now.
json_t *opening_json(struct opening *opening);
// Writes `json` if --json asks for it, and takes it.
enum exit_status opening_end(struct opening *opening, json_t *json, enum exit_status status);
