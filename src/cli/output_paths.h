// Gives the paths of a reduction's files, and checks that writing them is safe. `number` counts the
// results of --all from 1, and is 0 without that option.
#pragma once

#include "cli/input_run.h"

bool path_is_standard_output(const char *path);
// Returns the path of a result. The number goes before the ending, as in crash.reduced.2.ll.
char *path_of_result(const struct input_run *run, size_t number);
// Returns the folder of a result's report. A numbered result gets a subfolder of --report.
char *path_of_report(const struct input_run *run, size_t number);
// Whether the result and its report can be written without overwriting an input or another output.
// If not, the run's error is set.
bool paths_check(struct input_run *run, size_t number);
