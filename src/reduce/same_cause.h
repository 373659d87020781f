// Under a weak signature, an edit can make dead code live or uncover a later function, and that may
// fail with the input's message. This holds a search to the input's own cause.
#pragma once

#include "reduce/baseline.h"
#include "reduce/minimizer.h"

// `origin` is the input after the passes that only isolate its failure, and the minimizer has come
// to its result from there. If that has another cause, the minimizer is taken to one that has not.
// `other_causes` gets the shapes of the operations that make the origin fail too.
// `notes` gets a remark if neither can be shown. False if the minimizer was cancelled or failed.
bool same_cause_ensure(struct minimizer *minimizer, struct baseline *baseline,
                       const struct testcase *origin, const bool *enabled,
                       struct list *other_causes, struct list *notes);
