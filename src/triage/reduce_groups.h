// The second stage of a triage: from failing inputs to bugs, each with a report.
//
// The inputs of one signature are taken in a fixed order, most promising first, and each choice
// reads only the outcomes of earlier reductions. So neither -j, nor shards, nor a killed run can
// change which input stands for a bug.
#pragma once

#include "triage/batch.h"

// Fills in the batch's bugs, with related ones side by side. It reduces only this shard's groups.
void reduce_groups(struct batch *batch);
void bug_free(struct bug *bug);
