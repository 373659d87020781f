// Whose fault a failure is, and what its finder can do today.
#pragma once

#include "diagnostics/cause.h"
#include "reduce/baseline.h"

struct advice {
  enum cause cause;
  struct list sentences; // none names anything of the user's
};

// It asks the compiler about other GPUs only for a target intrinsic. `module` is text that has the
// failure under the baseline's command.
struct advice advice_on_cause(const struct baseline *baseline, const struct testcase *result,
                              const char *module, const struct cancel *cancel);
// Adds the flags and the installed releases under which the module compiles.
void advice_add_ways_round(struct advice *advice, const struct baseline *baseline,
                           const struct failure *failure, const char *module,
                           const struct cancel *cancel);
void advice_free(struct advice *advice);
