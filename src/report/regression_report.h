// The report of --worse: the numbers of both compilers, and how their outputs differ.
#pragma once

#include "report/result_json.h"

struct regression_report {
  char *title, *markdown;
  char *bad_assembly, *good_assembly;
};

struct regression_report regression_report_make(const struct run_facts *facts,
                                                const struct cancel *cancel);
void regression_report_free(struct regression_report *report);
