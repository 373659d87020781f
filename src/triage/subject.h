// One input of a triage while it is in memory: read, and tried for a failure.
#pragma once

#include "reduce/finding.h"
#include "triage/batch.h"

// It must stay where subject_open() filled it in.
struct subject {
  struct settings settings;
  struct input input;
  struct finding finding;
  enum finding_status status;
  char *unreadable; // why there is no finding, or NULL
};

void subject_open(struct subject *subject, const struct batch *batch, const char *path,
                  enum finding_goal goal, size_t jobs);
// Why it does not fail, cut short.
json_t *subject_message(const struct subject *subject);
// Those of the function that fails; see triage/operations.h.
struct list subject_operations(struct subject *subject);
void subject_close(struct subject *subject);
