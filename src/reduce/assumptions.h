// What the user should know before trusting a baseline's failure to be theirs.
#pragma once

#include "reduce/baseline.h"

// Notes a release other than the input's, unoptimized IR, a GPU that nobody has chosen, and an
// intrinsic that the release does not know.
void baseline_note_assumptions(struct baseline *baseline);
