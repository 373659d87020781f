// One failure hides the others in a module. This tries each function alone, with what it needs.
#pragma once

#include "domain/domain.h"
#include "reduce/settings.h"

enum split_goal { FIRST_FAILURE, EVERY_FAILURE };

// For each failure that the tester keeps, the first function of the domain's current module to show
// it.
struct testcases split_functions(const struct settings *settings, const struct tester *tester,
                                 struct domain *domain, const struct cancel *cancel,
                                 enum split_goal goal);
