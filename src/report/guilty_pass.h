// For opt: from a whole pipeline to the pass that fails, with the IR as it reaches that pass.
#pragma once

#include "report/shortest_command.h"

// It changes the command and the module, and for broken IR perhaps the failure.
void guilty_pass_isolate(struct shortest_command *shortest, const struct baseline *baseline);
