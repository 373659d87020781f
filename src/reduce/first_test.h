// Tests whether the input fails as asked under one attempt, and whether a reduction could keep that
// failure.
#pragma once

#include "reduce/setup.h"

struct first_test {
  struct test test; // The test of the input as it is, or as LLVM prints it.
  // `is_found` says that the input fails as asked, and can be reduced if that is the goal.
  // `testcase` is then the input or its print, with what the test has seen.
  bool is_found;
  struct testcase testcase;
  enum fidelity fidelity; // The lowest fidelity that a search for this failure may use.
  double seconds;
  uint64_t memory_kb;
};

// Runs the first test. The setup must have an editor. The test may add notes to the setup, and may
// replace the editor's input with a mended one.
struct first_test first_test_run(const struct baseline_request *request, struct setup *setup,
                                 const struct cancel *cancel);
void first_test_free(struct first_test *first);
