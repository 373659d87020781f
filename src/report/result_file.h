// Writes the reduced module as the user gets it.
#pragma once

#include "analysis/printed_result.h"

// Returns the RUN line, a line that says how the module fails, and the module.
char *result_text(const struct baseline *baseline, const struct testcase *testcase,
                  const struct printed_result *printed);

// A result that has no crash to show names its options after these words, as an array of JSON.
#define KEEP_COMMENT " KEEP: "
