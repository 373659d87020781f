// Runs the user's command as it would run alone, and captures each failure of LLVM's AMDGPU
// optimizer or back end in it. A library that is preloaded into the command's processes reports the
// failures; see protocol/capture.h.
#pragma once

#include "capture/delivery.h"
#include "process/inherited.h"

struct watch_request {
  char *const *command;
  const struct inherited *inherited;
  const char *engine_folder; // The folder that holds the libraries to preload.
  int output, errors;        // Where the command's streams go; see capture/output_watch.h.
  bool keeps_lines;          // Device bitcode that the command writes keeps its source lines.
  bool takes_every_module;   // The receiver also gets each module that compiles.
  // A compiler that runs for longer is taken to hang and is killed, unless this is 0.
  double hang_seconds;
  failure_receiver *receive;
  void *context;
};

struct watch_result {
  int wait_status;        // The command's status, as waitpid() gives it.
  int stop_signal;        // A signal such as SIGINT that this process got meanwhile, or 0.
  struct text last_bytes; // The end of the command's output, where that could be read.
  // Those lines of that output that report an error, if the command has failed.
  struct list error_lines;
  char *gpus; // See delivery_gpus().
};

// If this process is itself part of a watched command, this keeps the compilers that it runs from
// being captured. A command that it watches still reports to the outer runs too.
void watch_leave_outer_runs(void);
// Returns false if the command could not be started. Free the result in either case.
bool watch_command(const struct watch_request *request, struct watch_result *result, char **error);
void watch_result_free(struct watch_result *result);
