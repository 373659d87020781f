// The first stage of a triage compiles each input to find out whether and how it fails.
#pragma once

#include "triage/batch.h"

// Examines those of this shard's inputs that the journal does not know, and then reads what other
// shards have found so far.
void examination_run(struct batch *batch);
