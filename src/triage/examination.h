// The first stage of a triage: how does each input fail?
#pragma once

#include "triage/batch.h"

// Examines this shard's inputs, but for those that the journal knows, and then takes in what other
// shards have found so far.
void examination_run(struct batch *batch);
