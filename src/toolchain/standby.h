// A standby is a real llc or opt that is started before its input exists. Most of a short run of
// llc is spent loading LLVM, and a standby does that while a core would be idle.
#pragma once

#include "toolchain/process_run.h"

struct standby;

// Returns NULL if the standby cannot be set up.
struct standby *standby_start(const struct tool_run *run);
// Feeds the standby its one module. The result is PROCESS_NOT_RUN if the module is too large for
// the socket, or if the tool takes more than a second or than its budget; the caller then starts a
// new process.
struct process_result standby_run(struct standby *standby, const struct text *module,
                                  const struct budget *budget, const struct cancel *cancel);
// The standby may be NULL.
void standby_free(struct standby *standby);
