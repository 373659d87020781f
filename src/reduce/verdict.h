// The last step of a test: runs the programs that judge outside the engine, and holds what
// happened against what the user asked for.
#pragma once

#include "reduce/judge.h"

// If the engine compiles, `test->ending` is its.
void verdict_reach(const struct judge *judge, struct test *test, const struct cancel *cancel);
// Fills in `test->ending`.
void verdict_run_compiler(const struct judge *judge, struct test *test,
                          const struct cancel *cancel);
// The real llc or opt of an engine that compiles, started early to confirm the result; or NULL.
struct standby *verdict_start_standby(const struct judge *judge);
