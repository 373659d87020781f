// What reduce() is asked to do, and what it returns.
#pragma once

#include "reduce/autosave.h"
#include "reduce/baseline.h"
#include "reduce/statistics.h"

struct reduce_request {
  const struct baseline *baseline; // The reduction uses the baseline's editor.
  const struct testcase *start;    // A test case that the baseline's tester keeps.
  struct pass_set skipped_passes;
  bool anonymizes;
  bool checks_cures;        // The result must have the cures of the start; see cure_check.h.
  struct observer observer; // The observer is not given the result, which the caller saves.
  const struct cancel *cancel;
};

enum reduction_status {
  REDUCTION_DONE,
  REDUCTION_CUT_SHORT,      // The cancel has fired. There may be a result.
  REDUCTION_NOT_REPRODUCED, // The search could not hold on to the failure.
  REDUCTION_CANNOT_SAVE,
  REDUCTION_BROKEN, // The reducer itself has failed. There may be a result.
};

struct reduction {
  enum reduction_status status;
  bool has_result;
  struct testcase result;
  // The input's failure, with the input's failing function as its module if the check of cures has
  // isolated that function.
  struct testcase input_function;
  // The reason for the status. This is NULL if the reduction is done, or was cut short with a
  // result.
  char *message;
  struct list notes;
  struct list remarks;      // Notes that only -v shows.
  struct list other_causes; // Other operations that cause the failure; see same_cause.h.
  char *confirmed_by;       // The real llc or opt that has confirmed the result, or NULL.
  struct statistics statistics;
};

// Returns the request that the user's settings make, without an observer.
struct reduce_request reduce_request_as_asked(const struct baseline *baseline,
                                              const struct testcase *start,
                                              const struct cancel *cancel);

void reduction_free(struct reduction *reduction);
