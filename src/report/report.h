// A bug report's folder: what a maintainer needs to act on a reduced failure.
#pragma once

#include "report/result_json.h"

// Writes the report's files into `folder`, which it creates. `facts` has the baseline and a
// reduction with a result. result.json is written last, so its presence marks a whole report.
// Safe in any thread.
bool report_write(const struct run_facts *facts, const char *folder, const struct cancel *cancel,
                  char **error);

// Adds the path of every file that report_write() may write or remove in `folder`.
void report_list_paths(const char *folder, struct list *paths);
