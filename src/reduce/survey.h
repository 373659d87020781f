// One failure hides the others in a module. This tries each function alone, with what it needs.
#pragma once

#include "reduce/judge.h"

// For each failure that the judge accepts, the first function of the workspace's module to show it.
struct specimens survey_functions(const struct judge *judge, struct workspace *workspace,
                                  bool first_is_enough);
