// Takes a candidate to its verdict. Every test of the search, of a report and of a triage goes
// through here. A tester owns nothing, and may be copied and used from many threads.
#pragma once

#include "interest/interest.h"
#include "support/map.h"

// They are asked in order, until one rejects.
struct interests {
  ARRAY(struct interest *) all;
  unsigned traits; // that any of them has
};

struct tester {
  const struct interests *interests;
  struct test_setup setup;
};

// Candidates that were rejected, by their text: different edits often give the same module.
struct rejections {
  pthread_mutex_t lock;
  struct map verdicts;
};

// Takes the interest.
void interests_add(struct interests *interests, struct interest *interest);
unsigned interests_guards(const struct interests *interests, const struct testcase *start);
void interests_free(struct interests *interests);

// The same tests with another compiler, whose stack frames differ, and without shortcuts.
struct tester tester_with_compiler(const struct tester *tester, struct compiler compiler);
struct tester tester_without_shortcuts(const struct tester *tester);

struct test test_of(struct candidate candidate);
// Sets the test's verdict, and notes any failure in its test case. `rejections` may be NULL.
void tester_run(const struct tester *tester, struct test *test, struct rejections *rejections,
                const struct cancel *cancel);
// A whole test of any text or bitcode.
struct test tester_run_module(const struct tester *tester, const struct command *command,
                              const struct text *module, const struct cancel *cancel);
// Why it was not kept, in a few words and perhaps more lines: "compiles", "fails in another way".
char *test_describe(const struct tester *tester, const struct test *test);
void test_free(struct test *test);
