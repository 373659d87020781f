// The end of an engine process. Whether LLVM returns, exits, aborts, faults or runs out of time,
// the process prints what llc would, sends one REPLY_ENDED, and is gone.
#pragma once

#include "support/ending.h"

#include <llvm-c/Core.h>

void crash_install(void);
// Where REPLY_ENDED goes; -1 for nowhere.
void crash_report_to(int channel);
// The module being compiled, to be verified at the end; see compile.h.
void crash_watch(LLVMModuleRef module);
// Zero means no limit.
void crash_limit(double seconds, uint64_t memory_mb, uint64_t stack_kb);

_Noreturn void crash_end(enum ending_kind kind, int code, const char *output, size_t length);
_Noreturn void crash_fatal_error(const char *reason);
