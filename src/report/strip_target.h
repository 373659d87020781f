// A module without a target of its own, so that the flags alone decide what it is compiled for.
#pragma once

#include "support/list.h"

struct stripped_module {
  char *module;         // without comments, triple, layout, source file, GPU and features
  bool had_attributes;  // "target-cpu" or "target-features"
  struct list features; // those of the first function that has any
};

struct stripped_module strip_target(const char *module);
void stripped_module_free(struct stripped_module *stripped);
