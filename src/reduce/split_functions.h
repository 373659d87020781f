// One failure hides the others in a module. This tries each function alone, with what it needs.
#pragma once

#include "reduce/settings.h"

enum split_goal { FIRST_FAILURE, EVERY_FAILURE };

// For each failure that the tester keeps, the first function of the session's module to show it.
struct testcases split_functions(const struct settings *settings, const struct tester *tester,
                                 const struct command *command, struct session *session,
                                 enum split_goal goal);
