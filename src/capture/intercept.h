// The driver in the place of one compiler or linker of a watched command; see protocol/capture.h.
#pragma once

// Files in the run's folder. The first exists if one failure is enough, and builds may keep lines.
// The second has a line for each device compile.
#define INTERCEPT_WANTS_FIRST "wants-first"
#define INTERCEPT_GPUS "gpus"

// Runs the program as it was meant to run, and records its failure, if that is one of LLVM's.
// Returns its exit status, or raises its signal. `words` are its path and its argument vector.
int intercept_run(char **words);
