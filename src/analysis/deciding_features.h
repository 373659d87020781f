// Searches for the subtarget features that decide a failure: those that make it go away when they
// alone are switched on or off. Such a feature is the predicate to look for in LLVM's source.
#pragma once

#include "analysis/cure_trials.h"

// Adds a trial for each deciding feature that is found. With such a feature the module gets past
// its failure, and the trial is to tell whether it then compiles to the end.
void deciding_features_add(struct cure_trials *trials, const struct cure_subject *subject);
