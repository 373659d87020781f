// Chooses the shortcuts of a compile: the work that it may skip on the way to the outcome that its
// caller expects. docs/design.md says why each shortcut is sound.
#pragma once

#include "toolchain/run.h"

struct shortcuts shortcuts_for(const struct run_request *request, const struct command *command);
// Whether the request's shortcuts could hide a failure that a run of RUN_WHOLE shows.
bool shortcuts_may_hide_failure(const struct run_request *request, const struct command *command);
