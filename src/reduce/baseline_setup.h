// Makes a baseline ready for one attempt: its command, its compiler, and the input read.
#pragma once

#include "reduce/attempts.h"
#include "reduce/baseline.h"

// It starts no process.
void baseline_set_up(struct baseline *baseline, const struct attempt *attempt);
// In the attempt's engine, or as plain text without one.
bool baseline_read_input(struct baseline *baseline, enum baseline_goal goal,
                         const struct cancel *cancel, struct problem *problem);
// The real tool for the confirmation, unless it waits already or is not needed.
void baseline_start_standby(struct baseline *baseline);
