// A quick look at an input, for a batch in which most have a failure that is known already.
#pragma once

#include "reduce/baseline.h"

// What a small input's likeliest attempt comes to, at a fraction of the cost: no more than a
// failure's signature, which has passed none of the doubts that baseline_find() has.
struct glance {
  char *key; // the same for one failure under one compiler and command; NULL without a failure
  uint64_t instructions;
};
struct glance baseline_glance(const struct settings *settings, const struct input *input,
                              const struct cancel *cancel);
// That of a baseline that fails; NULL if a glance could not tell this failure from others.
char *baseline_glance_key(const struct baseline *baseline);
