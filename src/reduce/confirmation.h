// Whether a module really fails: in the real llc or opt where there is one, without shortcuts, and
// more than once if the failure may come and go.
#pragma once

#include "process/alarm.h"
#include "reduce/baseline.h"

enum constancy { FAILS_ALWAYS, FAILS_SOMETIMES, FAILS_NEVER, NEVER_ENDS, UNTESTED };

// Zero-initialize all but the first two.
struct confirmer {
  const struct baseline *baseline;
  const struct cancel *cancel;
  bool is_last_moment; // the cancel has fired, and a short alarm stands in for it
  struct alarm last_moment;
  double seconds; // spent so far
  char *obstacle; // after UNTESTED: why no test could run; NULL if there was no time left
};

// What confirms the verdicts of this tester.
struct tester confirmer_tester(const struct confirmer *confirmer, const struct tester *tester);
enum constancy confirmer_confirm(struct confirmer *confirmer, const struct tester *tester,
                                 const struct testcase *testcase);
// Many tests with this very tester.
enum constancy confirmer_repeat(struct confirmer *confirmer, const struct tester *tester,
                                const struct testcase *testcase);
// What a test should watch now.
const struct cancel *confirmer_cancel(struct confirmer *confirmer);
void confirmer_free(struct confirmer *confirmer);
