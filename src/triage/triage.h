// Many inputs, one report for each bug; docs/triage.md tells how it goes.
#pragma once

#include "triage/batch.h"

// Does what the output folder lacks, and rewrites its summaries, also when it is stopped. If it
// returns false, the batch's error says why. Call triage_free() either way.
bool triage_run(const struct triage_options *options, struct batch *batch);
void triage_free(struct batch *batch);
