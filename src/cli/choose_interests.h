// Turns the options that say what a reduction must preserve into interests, which are the tests
// that a candidate must pass; see interest/interest.h.
#pragma once

#include "cli/options.h"

// Fills in `options->settings.interests`. Call choose_compilers() first.
bool choose_interests(struct options *options, char **error);
