// The functions that apply only to a toolchain that is an installed LLVM release, as opposed to a
// program that the user has named.
#pragma once

#include "toolchain/toolchain.h"

// Whether an argument of --llvm means this release. The argument may be the release's name, the
// start of that name up to a dot, or the prefix of the installation.
bool release_matches(const struct toolchain *release, const char *wanted);
// Returns the path of a program of the release, such as "llc", or NULL if that is not installed.
char *release_tool(const struct toolchain *release, const char *name);
// Returns why the release cannot compile in-process at all, or NULL if it can.
char *release_describe_absence(const struct toolchain *release);
// Whether the program of the release's engine can be executed. A toolchain without an engine counts
// as usable.
bool release_is_usable(const struct toolchain *release);
// Whether the release's engine was linked before its LLVM was last built.
bool release_is_stale(const struct toolchain *release);
// Returns the file that holds LLVM's code: a shared library, or an engine that is linked
// statically.
const char *release_code_file(const struct toolchain *release);
// Starts loading LLVM, and does not wait for it.
void release_start_loading(struct toolchain *release);
// Tells the release that it will get many different modules, so that it keeps a server warm.
void release_expect_many_modules(struct toolchain *release);
