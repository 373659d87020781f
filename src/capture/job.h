// The driver in the place of one compiler or linker of a watched command; see protocol/capture.h.
#pragma once

// Files in the run's folder.
#define JOB_WANTS_FIRST \
  "wants-first"         // it exists if one failure is enough, and builds may keep lines
#define JOB_GPUS "gpus" // a line for each device compile

// Runs the job as it was meant to run, and records its failure, if that is one of LLVM's. It ends
// as the job has. `words` are the program and its argument vector.
_Noreturn void job_run_captured(char **words);
