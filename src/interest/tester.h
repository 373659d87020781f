// A tester takes a candidate to its verdict by asking the interests. Every test of the search, of a
// report and of a triage goes through here. A tester owns nothing, and may be copied and used from
// many threads.
#pragma once

#include "interest/interest.h"
#include "support/map.h"

#include <pthread.h>

// The interests are asked in order, until one of them rejects the candidate.
struct interests {
  ARRAY(struct interest *) all;
  unsigned traits; // The traits that any of the interests has.
  unsigned guards; // Guards that the user has asked for, beside those of the interests.
};

struct tester {
  const struct interests *interests;
  struct test_setup setup;
};

// A cache of the rejected candidates, keyed by their text and command. Different edits often give
// the same module.
struct rejections {
  pthread_mutex_t lock;
  struct map verdicts;
};

// Adds the interest, and takes ownership of it.
void interests_add(struct interests *interests, struct interest *interest);
// Returns the first interest that says what a result is kept for. A filter before it does not.
const struct interest *interests_main(const struct interests *interests);
unsigned interests_guards(const struct interests *interests, const struct testcase *start);
void interests_free(struct interests *interests);

// Returns the path of the real llc or opt behind the tester. Returns NULL if none is installed, or
// if only scripts judge.
char *tester_real_tool(const struct tester *tester, const struct command *command);

// Returns a test that owns the candidate and has not run yet.
struct test test_of(struct candidate candidate);
// Sets the test's verdict, and notes any failure in its test case. `rejections` may be NULL.
void tester_run(const struct tester *tester, struct test *test, struct rejections *rejections,
                const struct cancel *cancel);
// Makes and runs a test of any module, in text or bitcode.
struct test tester_run_module(const struct tester *tester, const struct command *command,
                              const struct text *module, const struct cancel *cancel);
// Says why the test's candidate was not kept, in a few words and perhaps more lines. Examples are
// "compiles" and "fails in another way".
char *test_describe(const struct tester *tester, const struct test *test);
void test_free(struct test *test);
