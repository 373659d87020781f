// Finds the lines of the user's source that cause the failure. A result has lost its debug
// information, so the input is reduced once more, with only the passes that cut code away and leave
// the rest as it is.
#pragma once

#include "reduce/baseline.h"
#include "syntax/debug_lines.h"

// Returns the source locations, or none if the module has no line information. `result` is what
// `start` has been reduced to.
struct source_places locate_in_source(const struct baseline *baseline, const struct testcase *start,
                                      const struct testcase *result, const struct cancel *cancel);
