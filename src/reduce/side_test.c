#include "reduce/side_test.h"

#include "process/thread_pool.h"

static void *run(void *context) {
  struct side_test *side = context;
  tester_run(&side->tester, &side->test, NULL, &side->alarm.cancel);
  return NULL;
}

void side_test_start(struct side_test *side, const struct tester *tester,
                     struct candidate candidate, const struct cancel *cancel) {
  *side = (struct side_test){*tester, test_of(candidate), .is_running = true};
  // The alarm has no time limit. It gives the test a cancel of its own, which can be fired without
  // ending the caller's test.
  alarm_start(&side->alarm, cancel, 0);
  thread_start(&side->thread, run, side);
}

struct test *side_test_await(struct side_test *side) {
  if (side->is_running) {
    pthread_join(side->thread, NULL);
    alarm_finish(&side->alarm);
  }
  side->is_running = false;
  return &side->test;
}

void side_test_free(struct side_test *side) {
  if (side->is_running)
    cancel_fire(&side->alarm.cancel);
  test_free(side_test_await(side));
}
