// Notices that the process fails, from within the process, and tells the driver. The process keeps
// its id, its streams and its signal handlers. The hooks only copy what LLVM writes to standard
// error, and pause the process when it starts to report a crash or exits after an error.
#pragma once

void failure_hooks_start(void);
