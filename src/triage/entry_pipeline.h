// Loads one input of a triage and reproduces its failure, which are the first stages of
// pipeline/pipeline.h.
#pragma once

#include "pipeline/pipeline.h"
#include "triage/batch.h"

struct entry_pipeline {
  struct pipeline pipeline;
  enum baseline_status status;
  char *unreadable; // The reason why there is no baseline, or NULL.
};

// Loads the input and tries it for a failure. The structure must not move afterwards.
void entry_pipeline_open(struct entry_pipeline *input, const struct batch *batch, const char *path,
                         enum baseline_goal goal, size_t jobs);
// Returns the start of the message that says why the input does not fail.
json_t *entry_pipeline_message(const struct entry_pipeline *input);
// Returns the operations of the function that fails; see triage/operations.h.
struct list entry_pipeline_operations(const struct entry_pipeline *input);
void entry_pipeline_close(struct entry_pipeline *input);
