// Finds the assembly that each of the two compilers makes of a result of --worse, and how the two
// outputs differ.
#pragma once

#include "analysis/printed_result.h"
#include "reduce/reduction.h"

enum side { SIDE_GOOD, SIDE_WORSE, SIDES };

struct compiler_output {
  char *assembly;
  struct kernel_usages usages;
  const struct kernel_usage *kernel; // The kernel that was measured, or NULL.
  struct list code;                  // The instructions and labels of that kernel.
};

struct regression {
  const struct baseline *baseline;
  const struct reduction *reduction;
  struct printed_result result;
  char *original; // The input as text, or NULL if the report is to be anonymous.
  struct compiler_output outputs[SIDES];
  char *diff; // The unified diff of the two kernels' code, or NULL if diff could not be run.
};

// Compiles the result with both compilers. If the cancel fires, the regression means nothing.
struct regression regression_examine(const struct baseline *baseline,
                                     const struct reduction *reduction, bool is_anonymous,
                                     const struct cancel *cancel);
void regression_free(struct regression *regression);
