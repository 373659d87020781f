// LLVM reports bad options and GPUs only by printing. This takes back what a job has printed on its
// standard error, which is a file.
#pragma once

#include <sys/types.h>

off_t captured_stderr_mark(void);
// What was printed since then. If LLVM dies first, the driver reads it instead.
char *captured_stderr_take(off_t mark);
