// Runs a control experiment, because an equal error message is weak evidence of an equal cause. If
// some operations are the cause of a module's failure, then the module without those operations
// does not have that failure.
#pragma once

#include "interest/tester.h"

enum control {
  CONTROL_CURED,
  CONTROL_STILL_FAILS, // The failure remains, and in the same function where that is known.
  CONTROL_UNTESTED,
};

// Tests `origin` without the operations that have one of the `shapes`; see syntax/operations.h.
// `origin` must be a printed test case, and becomes the editor's current one. If the remaining
// module still fails, it is stored in `rest`, unless `rest` is NULL.
enum control control_run(struct editor *editor, const struct tester *tester,
                         const struct testcase *origin, const struct list *shapes,
                         const struct cancel *cancel, struct testcase *rest);
