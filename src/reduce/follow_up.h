// A second reduction, of another form of a failure that has been reduced: its MIR, or its IR just
// before the guilty pass. The compiler is the first baseline's, and only the failure and --good
// count.
#pragma once

#include "reduce/baseline.h"

// The reduced module, or NULL if it does not fail as `expected` under the command.
char *follow_up_reduce(const struct baseline *first, const struct command *command,
                       const char *module, const struct failure *expected,
                       const struct cancel *cancel);
