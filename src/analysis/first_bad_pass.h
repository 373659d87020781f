// Searches a sequence of passes for the first one that leaves bad code. The same search serves
// opt's pipeline, llc's passes over IR, and llc's machine passes.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum code_state { CODE_GOOD, CODE_BAD, CODE_UNKNOWN };

struct pass_sequence {
  size_t count;
  // Runs an experiment on the code as it stands after this pass.
  enum code_state (*state_after)(void *context, size_t pass);
  void *context;
  // This says that bad code stays bad, so that the search may bisect. Otherwise the search tries
  // the passes in order, because a later pass can hide broken IR.
  bool stays_bad;
};

// Sets `first` to the number of the first pass after which the code is bad, or to the count if
// there is none. Returns false if an experiment that the search needs has no answer.
bool first_bad_pass(const struct pass_sequence *sequence, size_t *first);
