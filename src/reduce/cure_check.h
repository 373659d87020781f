// Checks that whatever cures the input also cures the result. A cure is a change of the compiler or
// of its flags under which the module compiles; see interest/cure.h. The input is represented by
// its origin, which is the failing function with all that it needs. Another function may fail under
// a cure for a reason of its own, and would hide that the cure works.
#pragma once

#include "reduce/cure_survey.h"
#include "reduce/minimizer.h"

#include <pthread.h>

// Zero-initialize this structure to check nothing.
struct cure_check {
  struct cure_survey survey;
  const struct baseline *baseline;
  const struct testcase *start;
  struct candidate isolated; // The editor's edit that yields the origin.
  struct testcase origin;
  enum cure_outcome *of_origin; // This array is NULL until cure_check_begin().
  bool is_explored;             // cure_survey_explore() has run on the origin.
  bool is_fixed; // cure_survey_find_fix() has found that the newest release compiles the origin.
  bool has_thread, is_ready;
  pthread_t thread;
  // A cure is held if every candidate must compile under it. `is_held` has an entry for each
  // possible cure, and `held` counts those that are set.
  bool *is_held;
  size_t held;
  struct interests interests; // The baseline's interests, followed by one for each held cure.
};

void cure_check_init(struct cure_check *check, const struct baseline *baseline,
                     const struct testcase *start, const struct cancel *cancel);
// Starts to make the origin, and to try it under the cures while the search runs. The minimizer
// must have begun at the start. Only the first call does anything.
void cure_check_begin(struct cure_check *check, const struct minimizer *minimizer);
// Returns the first cure of the origin under which the result fails, or NULL. `tester` keeps the
// input's failure, and is used only if there is such a cure.
const struct cure *cure_check_find_missing(struct cure_check *check, const struct tester *tester,
                                           const struct testcase *result);
// Adds an interest in the cure to the check's interests.
void cure_check_hold(struct cure_check *check, const struct cure *cure);
void cure_check_free(struct cure_check *check);
