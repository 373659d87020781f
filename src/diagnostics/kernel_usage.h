// Reads each kernel's use of registers, memory and other resources from the assembly that llc
// prints.
#pragma once

#include "support/memory.h"

#include <stdbool.h>

enum metric {
  METRIC_VGPRS,
  METRIC_SGPRS,
  METRIC_SPILLS,
  METRIC_SCRATCH,
  METRIC_LDS,
  METRIC_OCCUPANCY,
  METRIC_CODE_SIZE,
  METRIC_TIME, // The time is that of the whole compile, so no kernel has a value for it.
  METRIC_COUNT
};

extern const struct metric_info {
  const char *name, *unit;
  // The metric's label in the assembly's comments, and its key in the metadata. Either may be NULL.
  const char *comment, *key;
  bool is_better_if_higher;
} metric_infos[METRIC_COUNT];

struct kernel_usage {
  char *name;
  double values[METRIC_COUNT]; // A value is negative if llc does not print it.
  const char *begin, *end;     // The kernel's code in the assembly.
  const char *occupancy;       // The occupancy as the assembly's comment spells it, or NULL.
};

struct kernel_usages {
  struct kernel_usage *items;
  size_t count;
};

// Returns the usage of each kernel; shaders count as kernels. The result points into `assembly`.
struct kernel_usages kernel_usages_read(const char *assembly);
const struct kernel_usage *kernel_usages_find(const struct kernel_usages *all, const char *name);
void kernel_usages_free(struct kernel_usages *all);

// Returns the value with its unit, such as "45 VGPRs" or "1.25 s of processor time".
char *metric_describe(enum metric metric, double value);
// Returns the value without its unit.
char *metric_number(enum metric metric, double value);
