// Where a reduction's files go. `number` counts the results of --all from 1, and is 0 without it.
#pragma once

#include "cli/input_run.h"

bool path_is_standard_output(const char *path);
// The number goes before the ending: crash.reduced.2.ll.
char *path_of_result(const struct input_run *run, size_t number);
// A numbered result has a subfolder.
char *path_of_report(const struct input_run *run, size_t number);
// Whether all can be written without harm to an input or to each other; if not, sets the error.
bool paths_check(struct input_run *run, size_t number);
