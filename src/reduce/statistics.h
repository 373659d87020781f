// Where the tests and the time of a reduction went, for -v and --json.
#pragma once

#include "protocol/passes.h"
#include "support/memory.h"

struct pass_statistics {
  uint64_t tests, kept, invalid, crashed;
  uint64_t instructions_removed;
  double seconds; // of its tests, summed over the workers
};

struct statistics {
  bool was_warm; // the real tool forked for its tests

  struct pass_statistics passes[PASS_COUNT];
  uint64_t tests, peak_memory_kb;
  // Summed over the workers.
  double edit_seconds, compile_seconds, idle_seconds;
  // On the clock.
  double search_seconds, load_seconds, confirm_seconds;
  // The size after each accepted step, thinned out.
  ARRAY(struct milestone {
    double seconds;
    uint64_t instructions;
  })
  milestones;
};
