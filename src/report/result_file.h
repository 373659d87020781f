// The reduced module as the user gets it.
#pragma once

#include "reduce/baseline.h"

// The module as text. Strings and labels that lit or FileCheck would take for directives are
// spelled so that they do not; it reads back as the same module.
char *result_module(const struct baseline *baseline, const struct testcase *testcase);
// The RUN line, a line that says how it fails, and the module.
char *result_text(const struct baseline *baseline, const struct testcase *testcase);
// The path's ending chooses the format; "-" is standard output. `bytes` may be NULL.
bool result_write(const struct baseline *baseline, const struct testcase *testcase,
                  const char *path, size_t *bytes, char **error);
bool result_path_is_bitcode(const char *path);
// How the testcase fails, on one line.
char *result_summary(const struct baseline *baseline, const struct testcase *testcase);
