// One whole reduction: the search, the confirmation of its result, and what to do if that fails.
#pragma once

#include "reduce/autosave.h"
#include "reduce/baseline.h"
#include "reduce/statistics.h"

enum reduction_status {
  REDUCTION_DONE,
  REDUCTION_CUT_SHORT,      // by the cancel; there may be a result
  REDUCTION_NOT_REPRODUCED, // the failure cannot be held on to
  REDUCTION_CANNOT_SAVE,
  REDUCTION_BROKEN, // the tool itself; there may be a result
};

struct reduction {
  enum reduction_status status;
  bool has_result;
  struct testcase result;
  char *message; // why, unless it is done or cut short with a result
  struct list notes;
  struct list other_causes; // see reduce/same_cause.h

  struct list kept_words; // with --anonymize: the input's names and strings that are left
  char *confirmed_by;     // the real llc or opt that confirmed the result, or NULL
  struct statistics statistics;
};

// Reduces `start`, which fails under the baseline's tester. It watches the cancel of the baseline's
// session. The result is not passed to the observer: the caller saves it.
void reduction_run(struct baseline *baseline, const struct testcase *start,
                   const struct observer *observer, struct reduction *reduction);
void reduction_free(struct reduction *reduction);
