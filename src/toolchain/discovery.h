// Finds the LLVMs that the build never saw. Each function starts engines for what it finds; call
// engines_test_new() before they are used.
#pragma once

#include "toolchain/engine_list.h"

// The prefixes of AMDGPU_REDUCE_LLVM_PATH if that is set, and otherwise where packages, ROCm and
// conda put theirs, and beside the llc and the clang in PATH.
struct list discover_prefixes(void);
void discover_usual(struct engines *engines, const struct cancel *cancel);
// Behind PATH's llc-RELEASE, unless AMDGPU_REDUCE_LLVM_PATH is set.
void discover_release(struct engines *engines, int release, const struct cancel *cancel);
// Each returns the path of the shared library, or NULL if there is none.
char *discover_prefix(struct engines *engines, const char *prefix, const struct cancel *cancel);
char *discover_tool(struct engines *engines, const char *tool, const struct cancel *cancel);
