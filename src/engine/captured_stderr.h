// Captures what LLVM prints on standard error, which is the only way that it reports bad options
// and unknown GPUs. A job's standard error is a file, so the text can be read back.
#pragma once

#include <sys/types.h>

// Returns the current position in standard error, to pass to captured_stderr_take().
off_t captured_stderr_mark(void);
// Returns what was printed since `mark`, and rewinds standard error to `mark`. If LLVM dies before
// this call, the text stays in the file and the driver reads it.
char *captured_stderr_take(off_t mark);
