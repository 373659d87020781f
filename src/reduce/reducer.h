// Holds the state of one reduction, which three files share: stages.c runs one search, resumption.c
// chooses where the next search starts, and reduce.c holds the loop round them.
#pragma once

#include "reduce/confirmation.h"
#include "reduce/cure_check.h"
#include "reduce/escalation.h"
#include "reduce/minimizer.h"
#include "reduce/reduction.h"

struct reducer {
  const struct baseline *baseline;
  const struct testcase *start;
  struct reduction reduction;
  struct mode mode;
  struct edit_policy policy;
  struct minimizer minimizer;
  struct confirmer confirmer;
  struct cure_check cure_check;
  const struct cure *missing_cure; // The cure behind the last TROUBLE_NOT_CURED.

  bool is_finished;           // The last search has ended by itself.
  struct testcase origin;     // The input after the isolating passes; see same_cause.h.
  struct testcase real_start; // The start with the failure of the real tool, if that differs.
};

// Returns the edit policy that suits the request's failure.
struct edit_policy stages_policy(const struct reduce_request *request);
// Sets up the minimizer and the policy for the reducer's mode.
void stages_apply_mode(struct reducer *reducer);
// Runs all stages of the search, starting at the test case.
void stages_run(struct reducer *reducer, const struct testcase *from);

// Returns the test case at which the search goes on after the mode was raised for the trouble.
// Returns NULL if no search is to follow. If the reason is that the failure is lost, the
// reduction's message is set.
const struct testcase *resumption_find(struct reducer *reducer, enum trouble trouble);
