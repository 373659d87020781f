// Which work a compile may skip on the way to a certain failure; docs/design.md says why each
// shortcut is sound. `allowed` is what suits any failure: stopping at the first error, or nothing.
#pragma once

#include "testcase/testcase.h"

// For modules that should fail as this one does, under its command.
struct shortcuts shortcuts_for_search(struct shortcuts allowed, const struct testcase *testcase);
// For other commands and releases, which have other passes.
struct shortcuts shortcuts_for_any_command(struct shortcuts allowed, const struct failure *failure);
// Whether they could make an engine miss a failure that it has shown with the allowed ones.
bool shortcuts_need_trial(const struct shortcuts *shortcuts);
// Whether its signature needs nothing from a stack dump.
bool failure_is_known_by_message(enum failure_kind kind);
