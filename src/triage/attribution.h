// Tells for each bug whose fault it is, and where in the user's source, so that a summary can speak
// of the user's files and not of the collected ones. Also finds the known bugs that have gone.
#pragma once

#include "triage/batch.h"

// Returns the cause that the bug's report has found, or else the one that the known file gives.
const char *bug_cause(const struct batch *batch, const struct bug *bug);
// Returns the source file that has the bug, or NULL if none is known.
const char *bug_source_file(const struct bug *bug);
// Returns "FILE:LINE", "FILE" or "".
char *bug_place(const struct bug *bug);
// Whether the run has examined all its inputs, and none of them has the known failure. An input
// that had the failure, and now cannot be judged, may still have it.
bool known_failure_is_gone(const struct batch *batch, const struct known_failure *known);
