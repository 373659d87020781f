// For opt: from a whole pipeline to the pass that fails, with the IR as it reaches that pass.
#pragma once

#include "report/shortest_command.h"

// Spells out default<O3> or -O3, so that its passes can be taken out one by one.
void pipeline_spell_out(struct shortest_command *shortest);

// Notes the first passes, if they leave broken IR. If the failure is the verifier's, the rest have
// only changed its complaint: they go, and the first complaint becomes the failure.
void pipeline_find_break(struct shortest_command *shortest, const struct baseline *baseline);

// Runs as many of the first passes on the module as the failure allows, and takes them out of the
// command. False if it allows none.
bool pipeline_advance_module(struct shortest_command *shortest, const struct baseline *baseline);
