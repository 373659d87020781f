// Makes the module for a lit test out of a reduced module. The function gets a name that says what
// it tests, and the variants that have the same bug are added as further functions.
#pragma once

#include "analysis/variants.h"

// Returns a test module that has the failure under the command. `module` must have that failure.
// `variants` may be empty. The releases in `fixed` compile the module, and must compile the test.
char *test_module_make(const struct probe *probe, const struct command *command, const char *module,
                       const struct variants *variants, const struct releases *fixed);
