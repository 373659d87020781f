// Tells the user about a result that has been written: its size, the time that it took and, under
// -v, the statistics of each pass.
#pragma once

#include "cli/input_run.h"

void result_summary_print(const struct input_run *run, const struct reduction *reduction,
                          const char *path);
