// A message is weak evidence. If some operations are the cause of a module's failure, then the
// module without them does not have it; this asks the compiler.
#pragma once

#include "interest/tester.h"
#include "reduce/baseline.h"

enum control {
  CONTROL_CURED,
  CONTROL_STILL_FAILS, // in the same function, where that is known
  CONTROL_UNTESTED,
};

// `origin` is printed, and becomes the module of the baseline's session. `shapes` are those of
// syntax/operations.h. If the rest still fails, `rest` gets it, unless that is NULL.
enum control control_run(struct baseline *baseline, const struct tester *tester,
                         const struct testcase *origin, const struct list *shapes,
                         struct testcase *rest);
