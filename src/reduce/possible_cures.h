// Lists the changes that may cure a baseline's failure. It starts no process.
#pragma once

#include "interest/cure.h"
#include "reduce/baseline.h"

struct cures {
  struct cure *items;
  size_t count;
  size_t later_releases; // So many of the first cures are later releases, the newest last.
  size_t first_target;   // The cures from this index on change only the GPU or its features.
  // This is set for wrong code. Every cure is then tried even if a later release has the fix, as
  // each compilation that is right is evidence that the emulation is not at fault.
  bool needs_all;
};

// The later releases come first, as they may hold the very fix. The nearest earlier release stands
// in if there is no later one. The other selector, the other wave size and other GPUs follow.
struct cures possible_cures(const struct baseline *baseline, const struct failure *failure);
