// What is found out about a result beyond the module itself: why it fails, and where in the user's
// source.
#pragma once

#include "analysis/explanation.h"
#include "report/result_json.h"

struct insight {
  struct explanation explanation;
  struct source_places source;
};

// Examines the reduction of `start` that the facts hold, and makes the facts point into `insight`.
// The search for source lines ends with `limit`. If `stop` fires, nothing is concluded, and the
// result is false. All releases must have been discovered.
bool insight_find(struct run_facts *facts, const struct testcase *start,
                  enum explanation_depth depth, const struct cancel *limit,
                  const struct cancel *stop, struct insight *insight);
void insight_free(struct insight *insight);
