// What the user is told once a result is written.
#pragma once

#include "cli/input_run.h"

void result_summary_print(const struct input_run *run, const struct reduction *reduction,
                          const char *path);
