// Handles an input whose command is `opt ... | llc ...`, where neither tool fails alone. The output
// of opt then becomes the input, with llc as its only command.
#pragma once

#include "reduce/baseline.h"

struct piped_module {
  struct text module;
  const char *version; // The version of the LLVM whose opt has written the module.
};

// Runs the input's opt command with each toolchain in turn, and keeps the output of the first that
// succeeds. Returns false if the input has no such command, or if no opt succeeds.
bool piped_opt_run(const struct baseline *baseline, const struct cancel *cancel,
                   struct piped_module *piped);
// Moves the module into the input that it was made from.
void piped_module_become_input(struct piped_module *piped, struct input *input);
void piped_module_free(struct piped_module *piped);
