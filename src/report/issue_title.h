// Words the title of a bug report, which names the culprit as far as experiments have found it.
#pragma once

#include "analysis/findings.h"

char *issue_title(const struct findings *findings);
