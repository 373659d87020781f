// What a real llc or opt says of itself.
#pragma once

#include "process/cancel.h"
#include "support/list.h"

// "Debian LLVM version 19.1.7, optimized build"; "" if it says nothing of the kind.
char *tool_info_build(const char *program, const struct cancel *cancel);
// The first line of its --version, also for clang and lld.
char *tool_info_banner(const char *program, const struct cancel *cancel);
// "19.1.7", or "unknown".
char *tool_info_version(const char *program, const struct cancel *cancel);
// The same from the output of --version.
char *tool_info_read_version(const char *said);
bool tool_info_knows_flag(const char *program, const char *flag, const struct cancel *cancel);
// Adds the GPUs in the output of -mcpu=help.
void tool_info_read_gpus(const char *help, struct list *gpus);
