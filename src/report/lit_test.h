// Writes tests in the manner of llvm/test/CodeGen/AMDGPU.
#pragma once

#include "analysis/findings.h"

// Returns a test that fails until the bug is fixed.
char *lit_test(const struct command *command, const char *module, const struct failure *failure);
// Returns RUN and CHECK lines that expect a diagnostic, if that may be the right fix, or else NULL.
char *lit_test_of_diagnostic(const struct findings *findings);
// Returns a file with nothing but a RUN line and the module.
char *lit_reproducer(const struct reproducer *reproducer);
