// A follow-up is a second reduction, of another form of a failure that has been reduced: its MIR,
// or its IR just before the guilty pass. A follow-up uses the first baseline's toolchain, and its
// only interests are the failure and --good.
#pragma once

#include "reduce/baseline.h"

// Returns the reduced module. Returns NULL if `module` does not fail as `expected` under the
// command, or if the reduction does not finish.
char *follow_up_reduce(const struct baseline *first, const struct command *command,
                       const char *module, const struct failure *expected,
                       const struct cancel *cancel);
