// Delta debugging over passes and their sites. It sees only indices, weights and verdicts.
//
// The rule that picks the next module reads verdicts in a fixed order. More workers only compute
// verdicts sooner, so their number never changes the result.
#pragma once

#include "support/passes.h"

#include <stddef.h>

enum verdict {
  VERDICT_UNKNOWN,
  VERDICT_KEEPS, // the same failure
  VERDICT_OTHER_FAILURE,
  VERDICT_COMPILES,
  VERDICT_NOT_SMALLER,
  VERDICT_INVALID,
  VERDICT_TIMED_OUT,
  VERDICT_NOT_RUN,
};

// A candidate of the current module.
struct trial {
  size_t pass;
  struct site_range *ranges;
  size_t range_count;
  enum verdict verdict;
  void *work; // the host's, from start() to release()
};

struct search_host {
  void *context;
  size_t workers;
  // The number of a pass's sites in the current module; `*weights` lasts until the next accept().
  size_t (*list)(void *context, size_t pass, const uint32_t **weights);
  // How much code the current module has.
  uint64_t (*size)(void *context);
  void (*start)(void *context, struct trial *trial);
  // Waits for a started trial and sets its verdict. NULL ends the search.
  struct trial *(*wait)(void *context);
  // The search has no more use for a started trial; if it still runs, wait() will not return it.
  void (*release)(void *context, struct trial *trial);
  // Makes the trial's module the current one. It must be smaller. False ends the search.
  bool (*accept)(void *context, struct trial *trial);
};

// Runs the `enabled` passes until none has a site that can go, and returns true; or until the host
// ends it.
bool search_run(const struct search_host *host, const struct pass_info *passes, size_t pass_count,
                uint64_t enabled);
