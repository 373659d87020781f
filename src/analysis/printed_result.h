// Prepares a test case for the file that the user gets, and tests that the file still fails.
#pragma once

#include "reduce/baseline.h"

struct printed_result {
  struct command command; // The command for the RUN line.
  char *module;           // See printed_module().
  bool is_disarmed;       // The module holds nothing that lit would take for a directive.
};

// Returns the module as text. Unless a script judges the module, strings and labels that lit or
// FileCheck would take for directives are spelled differently. The text still reads back as the
// same module.
char *printed_module(const struct baseline *baseline, const struct testcase *testcase,
                     const struct cancel *cancel);
struct printed_result printed_result_make(const struct baseline *baseline,
                                          const struct testcase *testcase,
                                          const struct cancel *cancel);
void printed_result_free(struct printed_result *printed);
// Converts the module to bitcode. Returns false, with the reason in `obstacle`, if the conversion
// is impossible or the bitcode does not show the failure.
bool printed_bitcode(const struct baseline *baseline, const struct testcase *testcase,
                     const struct cancel *cancel, struct text *bitcode, const char **obstacle);
