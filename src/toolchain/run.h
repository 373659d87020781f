// What a caller asks of one run of a compiler, and what it gets back.
#pragma once

#include "diagnostics/failure.h"
#include "toolchain/budget.h"

// How close a run must be to the user's own run of llc or opt. A toolchain may serve a request with
// a higher fidelity than it was asked for, but with a lower one only if no real tool is installed.
enum fidelity {
  RUN_FAST,  // The run may take any shortcut that suits the expected outcome.
  RUN_WHOLE, // A fresh child runs every pass, but it may be forked from a server.
  RUN_REAL,  // A new process of the real llc or opt runs.
};

// How much of a failing run's output the caller needs.
enum extent {
  // The run may end as soon as the first error has been printed.
  TO_FIRST_ERROR,
  TO_THE_END,     // The stack frames that follow a fatal error may still be left out.
  WITH_BACKTRACE, // The stack frames after a fatal error are kept too.
  WITH_SYMBOLS,   // LLVM's slow symbolizer names the frames.
};

struct run_request {
  enum fidelity fidelity;
  enum extent extent;
  struct budget budget;
  enum command_output output;

  // The next four members tell a fast run which shortcuts are sound.
  const struct failure *expected; // The failure that the caller looks for, or NULL.
  bool is_original_command;       // This command and release are those that showed `expected`.
  bool expects_success;           // The caller only cares about modules that compile.
  bool ignores_kind_of_failure;   // The caller only asks whether the module compiles.
  bool needs_stack_dump;          // The failure must name its pass and its function.

  // Whether many runs of this command will follow, which makes it worth starting a server for them.
  // Such a run may also leave an unexpected crash without its stack dump.
  bool repeats;

  // A long compile calls this function now and then, if the current pass is known. The function may
  // be NULL.
  void (*on_pass)(void *context, const char *pass);
  void *context;
};

// A compilation has either a problem or a failure, or else the module has compiled.
struct compilation {
  enum fidelity fidelity; // The fidelity that the run actually had.
  struct process_result result;
  struct problem problem;
  bool has_failure;
  struct failure failure;
  char *unknown_intrinsics; // Intrinsics that were seen to be compiled as plain calls, or NULL.
  double processor_seconds; // The time is 0 if it is not known.
};

void compilation_free(struct compilation *compilation);
