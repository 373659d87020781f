// LLVM reports bad options and GPUs only by printing. This takes back what a job has printed on its
// standard error, which is a file.
#pragma once

#include <sys/types.h>

off_t overhear_begin(void);
// What was printed since then. If LLVM dies first, the driver reads it instead.
char *overhear_end(off_t mark);
