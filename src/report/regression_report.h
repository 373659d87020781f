// Writes report.md for --worse: the numbers of both compilers, and how their outputs differ.
#pragma once

#include "analysis/regression.h"
#include "report/wording.h"

// Whether the compiler of --good shows a regression, which a later release than the failing one
// does not.
bool good_shows_regression(const struct baseline *baseline);
char *regression_title(const struct regression *regression);
char *regression_markdown(const struct regression *regression);

extern const struct result_wording regression_wording;
