// A host for the search with a fake oracle and a simulated clock. Its module is a set of elements,
// each a site of one pass; a test takes time in proportion to the elements that are left.
#pragma once

#include "search/search.h"

enum { FAKE_PASSES = 4, FAKE_MAX_WORKERS = 64 };

struct fake_bug {
  uint64_t seed;
  size_t elements;
  size_t needed; // so many elements must all stay
  size_t quorum; // and so many of every third element, as where registers run out
  size_t quirks; // elements that can only go with, or after, another
};

struct fake_outcome {
  bool finished, keeps_failure;
  bool is_minimal; // no single element can go
  size_t left, tests, repeats, most_running;
  uint64_t hash; // of the elements that are left
  double seconds;
};

// `stop_after` ends the search after so many verdicts; 0 never does.
struct fake_outcome fake_reduce(const struct fake_bug *bug, size_t workers, size_t stop_after);
