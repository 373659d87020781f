// Writes report.md for --worse: the numbers of both compilers, and how their outputs differ.
#pragma once

#include "analysis/regression.h"
#include "report/wording.h"

char *regression_title(const struct regression *regression);
char *regression_markdown(const struct regression *regression);

extern const struct result_wording regression_wording;
