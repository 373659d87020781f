// Finds installations of LLVM that were not known when this tool was built. The functions that take
// `toolchains` add what they find as new releases, and start their engines. Call
// toolchains_test_new() before using those releases.
//
// A "numbered llc" is a program such as llc-19 in PATH. An engine serves the shared LLVM that it
// loads, if it can. Otherwise the numbered llc is a toolchain of its own, which runs as a process.
#pragma once

#include "toolchain/toolchains.h"

// Returns the prefixes to search. If AMDGPU_REDUCE_LLVM_PATH is set, it lists them. Otherwise they
// are the places where distributions, ROCm and conda install LLVM, and the prefixes of llc, clang,
// amdclang and hipcc in PATH.
struct list discover_prefixes(void);
// Adds the LLVM under each prefix that discover_prefixes() returns, and that of each llc-N.
void discover_usual(struct toolchains *toolchains, const struct cancel *cancel);
// Adds the LLVM that the program llc-RELEASE in PATH loads, unless AMDGPU_REDUCE_LLVM_PATH is set.
void discover_library_of_numbered_llc(struct toolchains *toolchains, int release,
                                      const struct cancel *cancel);
// These two functions add the LLVM under a prefix, or the LLVM that an llc or opt loads. They
// return the path of its shared library, or NULL if there is no such library.
char *discover_prefix(struct toolchains *toolchains, const char *prefix,
                      const struct cancel *cancel);
char *discover_tool(struct toolchains *toolchains, const char *tool, const struct cancel *cancel);
// Returns the toolchain that runs llc-RELEASE as a process, or NULL if there is no such llc or if
// an engine serves that release. Call toolchains_test_new() first.
struct toolchain *discover_numbered_llc_without_engine(struct toolchains *toolchains, int release,
                                                       const struct cancel *cancel);
// Finds and tests every release of the machine, and fills in the toolchains' `numbered` with each
// numbered llc that no engine serves. Only the first call does anything.
void discover_all(struct toolchains *toolchains, const struct cancel *cancel);
// Returns a toolchain of this release without starting any process: one that is known, or else the
// one that runs llc-RELEASE. Returns NULL if there is neither. Any thread may call this function.
struct toolchain *discover_without_process(struct toolchains *toolchains, int release);
// Adds a shared LLVM that some program has loaded, unless it is known. It need not have any tools.
void discover_library(struct toolchains *toolchains, const char *library,
                      const struct cancel *cancel);
