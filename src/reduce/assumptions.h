// Lists what the user should know before trusting that a baseline's failure is the one they met,
// and that the reduction will do as they have asked.
#pragma once

#include "reduce/baseline.h"

// Adds a note for each such fact, such as that no GPU is named. `tool_errors` says why other
// attempts could not run.
void assumptions_list(const struct baseline *baseline, const struct list *tool_errors,
                      struct list *notes);
