// Narrows a failure of opt down from a whole pipeline to the pass that fails, with the IR as it
// reaches that pass.
#pragma once

#include "analysis/shortest_command.h"

// Changes the command and the module in `shortest`. If a pass leaves broken IR, the failure may
// change too. Does nothing to a command of llc.
void guilty_pass_isolate(struct shortest_command *shortest);
