// One failure hides the others in a module. To uncover them, this file tests each function of the
// baseline's input alone, with only the declarations and code that the function needs.
#pragma once

#include "reduce/baseline.h"

enum split_goal { FIRST_FAILURE, EVERY_FAILURE };

// Returns a test case for each failure that the baseline's tester keeps, made from the first
// function that shows the failure. With FIRST_FAILURE, returns at most one test case. `error` is
// set if the input could not be read again.
struct testcases split_functions(const struct baseline *baseline, enum split_goal goal,
                                 const struct cancel *cancel, char **error);
// Returns the names of all functions that have the baseline's own failure when they are alone.
struct list split_failing_functions(const struct baseline *baseline, const struct cancel *cancel);
