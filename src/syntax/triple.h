// Reads and builds AMDGPU target triples. From LLVM 23 on, a triple may name the GPU as a version
// of the architecture: amdgpu9.0a is gfx90a, and the family amdgpu9.4 is gfx9-4-generic.
#pragma once

#include <stdbool.h>

// This triple is used if neither the module nor the flags name one.
#define DEFAULT_TRIPLE "amdgcn-amd-amdhsa"
// This triple takes its place for a module with graphics shaders.
#define SHADER_TRIPLE "amdgcn-amd-amdpal"

bool triple_is_amdgpu(const char *triple);
bool triple_is_r600(const char *triple);
// Whether the triple has a version, which names either a GPU or a family of GPUs.
bool triple_has_version(const char *triple);
// Returns the GPU that the triple's version names, or "" if it names none. The families before gfx9
// have no generic GPU.
char *triple_gpu(const char *triple);
// Returns the triple that names this GPU, with the vendor and system of `triple`. Returns NULL if
// no version stands for the GPU.
char *triple_with_gpu(const char *triple, const char *gpu);
// Returns the triple in the form that every release reads, with amdgcn in the place of amdgpu and
// its version.
char *triple_without_gpu(const char *triple);

// Whether both names stand for the same GPU, as gfx803 and fiji do.
bool gpu_same(const char *one, const char *other);
