// One whole reduction: the search, the confirmation of its result, and what to do if that fails.
#pragma once

#include "reduce/finding.h"

struct pass_statistics {
  uint64_t tests, kept, invalid, crashed;
  uint64_t instructions_removed;
  double seconds; // of its tests, summed over the workers
};

struct statistics {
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

struct progress {
  uint64_t tests, instructions;
  const char *pass;
};

// Each function may be NULL. They are called from another thread, one at a time.
struct observer {
  void *context;
  // Several times a second.
  void (*show)(void *context, const struct progress *progress);
  // The best module so far, soon after it is found. False ends the reduction.
  bool (*save)(void *context, const struct specimen *best, char **error);
};

enum reduction_status {
  REDUCTION_DONE,
  REDUCTION_CUT_SHORT,      // by the workspace's cancel; there may be a result
  REDUCTION_NOT_REPRODUCED, // the failure cannot be held on to
  REDUCTION_CANNOT_SAVE,
  REDUCTION_BROKEN, // the tool itself; there may be a result
};

struct reduction {
  enum reduction_status status;
  bool has_result;
  struct specimen result;
  char *message; // why, unless it is done or cut short with a result
  struct list notes;
  struct list kept_words; // with --anonymize: the input's names and strings that are left
  char *confirmed_by;     // the real llc or opt that confirmed the result, or NULL
  struct statistics statistics;
};

// Reduces `start`, which fails under the finding's judge. It watches the cancel that the finding
// was given. The result is not passed to the observer: the caller saves it.
void reduction_run(struct finding *finding, const struct specimen *start,
                   const struct observer *observer, struct reduction *reduction);
void reduction_free(struct reduction *reduction);
