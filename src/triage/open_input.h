// One input of a triage while it is in memory: read, and tried for a failure.
#pragma once

#include "reduce/baseline.h"
#include "reduce/build_toolchain.h"
#include "triage/batch.h"

// It must stay where open_input_open() filled it in.
struct open_input {
  struct input_settings own;
  struct input input;
  struct baseline baseline;
  enum baseline_status status;
  char *unreadable; // why there is no baseline, or NULL
};

void open_input_open(struct open_input *input, const struct batch *batch, const char *path,
                     enum baseline_goal goal, size_t jobs);
// Why it does not fail, cut short.
json_t *open_input_message(const struct open_input *input);
// Those of the function that fails; see triage/operations.h.
struct list open_input_operations(struct open_input *input);
// The two halves of open_input_open().
bool open_input_read(struct open_input *input, const struct batch *batch, const char *path);
void open_input_find(struct open_input *input, const struct batch *batch, const char *path,
                     enum baseline_goal goal, size_t jobs);
void open_input_close(struct open_input *input);
