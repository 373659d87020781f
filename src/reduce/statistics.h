// Records where the tests and the time of a reduction went, for -v and --json.
#pragma once

#include "protocol/passes.h"
#include "support/memory.h"

struct pass_statistics {
  uint64_t tests, kept, invalid, crashed;
  uint64_t instructions_removed;
  double seconds; // The time of the pass's tests, summed over the workers.
};

struct statistics {
  bool was_warm; // The real llc or opt was started once, and forked for each test.

  struct pass_statistics passes[PASS_COUNT];
  uint64_t tests, peak_memory_kb;
  // These times are summed over the workers.
  double edit_seconds, compile_seconds, idle_seconds;
  // These times are wall-clock times.
  double search_seconds, load_seconds, confirm_seconds;
  // The number of instructions after each accepted step. Small steps are left out.
  ARRAY(struct milestone {
    double seconds;
    uint64_t instructions;
  })
  milestones;
};
