// Reads and sets the flags that name the GPU, in the style of each release: -mtriple=amdgcn
// -mcpu=gfx90a, or from LLVM 23 on also -mtriple=amdgpu9.0a. The functions on the GPU need flags
// that include an -mtriple.
#pragma once

#include "support/list.h"

// Returns the GPU that -mcpu names, or else the GPU of the triple. Returns "" if neither names one.
char *target_flags_gpu(const struct list *flags);
// Makes the flags name this GPU in a style that the release accepts. If `gpu` is "", the flags keep
// their own GPU. If the release accepts both styles, the flags keep their style.
void target_flags_set_gpu(struct list *flags, const char *gpu, int release);
// Drops the flags that an earlier release needs to do as clang does, and that this one has removed.
void target_flags_drop_removed(struct list *flags, int release);
