// The flags that name the GPU, in the style of each release: -mtriple=amdgcn -mcpu=gfx90a, or from
// LLVM 23 on also -mtriple=amdgpu9.0a. All take flags that have an -mtriple.
#pragma once

#include "support/list.h"

// That of -mcpu, or else of the triple; "" if they name none.
char *target_flags_gpu(const struct list *flags);
// Makes the flags name this GPU, or keep theirs if it is "". A release that takes both styles keeps
// the one that the flags have.
void target_flags_set_gpu(struct list *flags, const char *gpu, int release);
