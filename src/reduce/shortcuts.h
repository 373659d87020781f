// Work that a judge may skip on the way to a certain failure; docs/design.md says why each is
// sound.
#pragma once

#include "reduce/judge.h"

void judge_take_shortcuts(struct judge *judge, bool for_first_test);
// One of those shortcuts: where it cannot hide such a failure, a child runs many small tests.
void judge_reuse_children(struct judge *judge, const struct failure *sought);
struct judge judge_without_shortcuts(const struct judge *judge);
// Whether its signature needs nothing from a stack dump.
bool is_known_by_message(enum failure_kind kind);
