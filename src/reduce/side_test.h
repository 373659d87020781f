// Runs a test in a thread of its own, while the caller runs another test that decides whether this
// one is needed.
#pragma once

#include "interest/tester.h"
#include "process/alarm.h"

struct side_test {
  struct tester tester;
  struct test test;
  struct alarm alarm;
  pthread_t thread;
  bool is_running;
};

void side_test_start(struct side_test *side, const struct tester *tester,
                     struct candidate candidate, const struct cancel *cancel);
// Waits for the verdict, and returns the test. The side test still owns it.
struct test *side_test_await(struct side_test *side);
// Cancels the test if it still runs, and frees it. The side test may be all zeros.
void side_test_free(struct side_test *side);
