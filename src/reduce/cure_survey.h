// Finds out which of the possible cures work for a module, in as few runs as will tell. Loading
// another LLVM costs as much as ten tests, so releases are bisected.
#pragma once

#include "reduce/possible_cures.h"

// Once it is made, any thread may use a survey. No function tries a cure again whose outcome is
// known.
struct cure_survey {
  struct cures possible;
  const struct failure *failure; // The failure that is to be cured.
  struct test_setup setup;
  size_t jobs;
  const struct cancel *cancel;
};

struct cure_survey cure_survey_make(const struct baseline *baseline, const struct failure *failure,
                                    const struct cancel *cancel);
void cure_survey_free(struct cure_survey *survey);
// Returns an array with CURE_NOT_TRIED for each possible cure. The caller frees it.
enum cure_outcome *cure_survey_outcomes(const struct cure_survey *survey);

// Tries the module under the newest release. Returns whether that release compiles it. If so, the
// releases that cure_survey_explore() will try first start to load their LLVM.
bool cure_survey_find_fix(const struct cure_survey *survey, const struct text *module,
                          enum cure_outcome *outcomes);
// Tries the module under the newest release, and under a release between two others only if those
// two treat the module differently. If the newest compiles the module, it holds the fix itself, and
// the weaker changes are left untried. `expects_fix` changes only the order of the runs.
void cure_survey_explore(const struct cure_survey *survey, const struct text *module,
                         bool expects_fix, enum cure_outcome *outcomes);
// Tries the module under each wanted cure.
void cure_survey_try(const struct cure_survey *survey, const struct text *module,
                     const bool *is_wanted, enum cure_outcome *outcomes);
