// A test that runs in a thread of its own, beside one that decides whether it is needed.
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
// The test, once it has its verdict.
struct test *side_test_await(struct side_test *side);
// Cancels it if it still runs. Zeros are allowed.
void side_test_free(struct side_test *side);
