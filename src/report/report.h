// Writes the folder of a bug report: what a maintainer needs to act on a reduced failure.
#pragma once

#include "analysis/findings.h"
#include "analysis/regression.h"
#include "report/result_json.h"

// These functions write into a folder that exists, and may be called in any thread. They write
// result.json last, so that file marks a whole report.
bool report_write(const struct findings *findings, const struct run_facts *facts,
                  const char *folder, char **error);
bool report_write_regression(const struct regression *regression, const struct run_facts *facts,
                             const char *folder, char **error);

// Writes only result.json and the reduced module, whose text is given.
bool report_write_result_alone(const char *reduced, const struct run_facts *facts,
                               const char *folder, char **error);

// Adds the path of every file that writing a report may write or remove in `folder`.
void report_list_paths(const char *folder, struct list *paths);
// Writes the report on wrong code. `reduced` is the text of the result's file, and `original` is
// the input as text, or NULL if the report is to be anonymous.
bool report_write_wrong_code(const char *reduced, const char *original,
                             const struct run_facts *facts, const char *folder, char **error);
