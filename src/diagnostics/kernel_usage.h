// What llc says of each kernel in the assembly that it prints.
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
  METRIC_TIME, // of the whole compile, so no kernel has it
  METRIC_COUNT
};

extern const struct metric_info {
  const char *name, *unit;
  const char *comment, *key; // in the assembly, and in its metadata; either may be NULL
  bool is_better_if_higher;
} metric_infos[METRIC_COUNT];

struct kernel_usage {
  char *name;
  double values[METRIC_COUNT]; // negative where llc does not say
  const char *begin, *end;     // its assembly
};

struct kernel_usages {
  struct kernel_usage *items;
  size_t count;
};

// Shaders count as kernels. It points into the text.
struct kernel_usages kernel_usages_read(const char *assembly);
const struct kernel_usage *kernel_usages_find(const struct kernel_usages *all, const char *name);
void kernel_usages_free(struct kernel_usages *all);

// "45 VGPRs", "1.25 s of processor time"; and the number alone.
char *metric_describe(enum metric metric, double value);
char *metric_number(enum metric metric, double value);
