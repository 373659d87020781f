// AMDGPU's target triples. From LLVM 23 on, a triple may name the GPU as a version of the
// architecture: amdgpu9.0a is gfx90a, and the family amdgpu9.4 is gfx9-4-generic.
#pragma once

#include <stdbool.h>

// For a module and flags that name none.
#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"

bool triple_is_amdgpu(const char *triple);
bool triple_is_r600(const char *triple);
// Whether it has a version, be that of a GPU or of a family.
bool triple_has_version(const char *triple);
// "" if it names none; the families before gfx9 have no generic GPU.
char *triple_gpu(const char *triple);
// The triple for this GPU, with the same vendor and system. NULL if the GPU has no version.
char *triple_with_gpu(const char *triple, const char *gpu);
// As every release reads it: with amdgcn in the place of amdgpu and its version.
char *triple_without_gpu(const char *triple);

// Whether both are one GPU, perhaps under two names, as gfx803 and fiji are.
bool gpu_same(const char *one, const char *other);
