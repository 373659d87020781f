// Finds out whether a module really fails: in the real llc or opt where there is one, without
// shortcuts, and more than once if the failure may come and go.
#pragma once

#include "interest/tester.h"
#include "process/alarm.h"

enum reproducibility {
  FAILS_ALWAYS,
  FAILS_SOMETIMES,
  FAILS_NEVER,
  NEVER_ENDS, // The compiler prints the failure, and then runs on.
  UNTESTED,
};

// The state that the confirmations of one reduction share. Set `jobs` and `cancel`, and
// zero-initialize the rest.
struct confirmer {
  size_t jobs;
  const struct cancel *cancel;
  bool is_in_grace_period; // The cancel has fired, and a short alarm stands in for it.
  struct alarm grace_alarm;
  double seconds; // The time that confirmations have taken so far.
  char *obstacle; // After UNTESTED, this says why no test could run. It is NULL if time ran out.
};

// Returns a copy of the tester that runs the real tools without shortcuts. The copy has the last
// word on the verdicts of the original.
struct tester confirming_tester(const struct tester *tester);
// Starts the llc or opt that will confirm a result, so that it loads LLVM during the search.
void confirmation_prepare(const struct tester *tester, const struct command *command);

// Confirms a test case that the tester has kept.
enum reproducibility confirmer_confirm(struct confirmer *confirmer, const struct tester *tester,
                                       const struct testcase *testcase);
// Tests the test case several times with the tester as it is, shortcuts included.
enum reproducibility confirmer_repeat(struct confirmer *confirmer, const struct tester *tester,
                                      const struct testcase *testcase);
// Returns the cancel that a test should watch. Once the confirmer's own cancel has fired, this is a
// short alarm that leaves time for a last test.
const struct cancel *confirmer_cancel(struct confirmer *confirmer);
void confirmer_free(struct confirmer *confirmer);
