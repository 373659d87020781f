// Holds a search to the input's own cause of failure. A weak signature names no operation. An edit
// can then make dead code live or uncover a later function, and that code may fail with the input's
// message for another reason.
#pragma once

#include "reduce/minimizer.h"

// Checks that the minimizer's result has a cause of the failure of `origin`, and otherwise replaces
// the result with one that has. `origin` is the input after the passes that only isolate its
// failure, and the minimizer has reduced it to the result. `other_causes` gets the shapes of any
// further operations that make the origin fail. `notes` gets a remark if the check has no answer.
// Returns false if the minimizer was cancelled or has failed.
bool same_cause_ensure(struct minimizer *minimizer, const struct testcase *origin,
                       const bool *enabled, struct list *other_causes, struct list *notes);
