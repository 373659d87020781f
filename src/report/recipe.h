// The least that shows a failure: the result, and only the flags and features that it needs.
#pragma once

#include "reduce/finding.h"
#include "report/probe.h"

struct recipe {
  struct probe probe;     // of the LLVM that failed
  struct command command; // it names the triple, and the GPU if the user or a function did
  char *module;           // without a target of its own, unless the failure needs that
};

struct recipe recipe_find(const struct finding *finding, const struct specimen *result,
                          const struct cancel *cancel);
void recipe_free(struct recipe *recipe);

// `given`, led by the triple and the GPU as in LLVM's own tests. `triple` serves if it has none;
// `gpu` replaces its own, unless it is empty. The caller frees it.
struct command recipe_command(const struct command *given, const char *triple, const char *gpu);
// Makes these the only -mattr features.
void recipe_set_features(struct list *flags, const struct list *features);
void recipe_get_features(const struct list *flags, struct list *features);
