// Asks a real llc, opt, clang or lld about itself: its version, its flags and its GPUs.
#pragma once

#include "process/cancel.h"
#include "support/list.h"

// Returns the program's version and kind of build, as in "Debian LLVM version 19.1.7, optimized
// build". Returns "" if --version prints neither.
char *tool_info_build(const char *program, const struct cancel *cancel);
// Returns the first line of --version that names a version, or "an unknown LLVM". The program may
// also be clang or lld.
char *tool_info_banner(const char *program, const struct cancel *cancel);
// Returns the program's version number, such as "19.1.7", or "unknown".
char *tool_info_version(const char *program, const struct cancel *cancel);
// Returns the version number in `said`, which is the output of --version, or "unknown".
char *tool_info_read_version(const char *said);
bool tool_info_knows_flag(const char *program, const char *flag, const struct cancel *cancel);
// Adds the GPUs in the output of -mcpu=help.
void tool_info_read_gpus(const char *help, struct list *gpus);
