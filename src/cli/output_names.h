// Makes the names of a run's output files from the options alone, so they can be known before there
// is an input. `number` counts the results of --all from 1, and is 0 without that option.
#pragma once

#include "cli/options.h"

// Returns the path of a result. `ending` is the file ending of the input's format, and the number
// goes before it, as in crash.reduced.2.ll.
char *output_result(const struct options *options, const char *ending, size_t number);
// Returns the folder of a result's report. A numbered result gets a subfolder of --report.
char *output_report(const struct options *options, size_t number);
// Returns every path that a run on the user's command may write, whatever that command's failure
// turns out to be.
struct list outputs_of_command(const struct options *options);
