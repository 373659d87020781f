// Runs a triage, which sorts many inputs into bugs and writes one report for each bug. The stages
// are triage/examination.h, triage/reduce_groups.h and triage/summary.h, and docs/triage.md
// describes them for users.
#pragma once

#include "triage/batch.h"

// Does the work that the output folder's journal lacks, and rewrites the summaries, even if the run
// is stopped midway. If this returns false, the batch's error says why. Call triage_free() either
// way.
bool triage_run(const struct triage_options *options, struct batch *batch);
void triage_free(struct batch *batch);
