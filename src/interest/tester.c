#include "interest/tester.h"

#include "support/clock.h"

#include <stdlib.h>

void interests_add(struct interests *interests, struct interest *interest) {
  ARRAY_PUSH(interests->all, interest);
  interests->traits |= interest->traits;
}

const struct interest *interests_main(const struct interests *interests) {
  FOR_ITEMS(interest, interests->all)
    if ((*interest)->summary || (*interest)->traits & TRAIT_COMPILES)
      return *interest;
  return interests->all.items[0];
}

unsigned interests_guards(const struct interests *interests, const struct testcase *start) {
  unsigned guards = interests->guards;
  for (size_t i = 0; i < interests->all.count; i++)
    if (interests->all.items[i]->guards)
      guards |= interests->all.items[i]->guards(interests->all.items[i], start);
  return guards;
}

void interests_free(struct interests *interests) {
  for (size_t i = 0; i < interests->all.count; i++) {
    struct interest *interest = interests->all.items[i];
    free(interest->summary);
    free(interest->anonymous_summary);
    list_free(&interest->commands);
    list_free(&interest->anonymous_commands);
    if (interest->free)
      interest->free(interest);
    else
      free(interest);
  }
  free(interests->all.items);
}

char *tester_real_tool(const struct tester *tester, const struct command *command) {
  return tester->interests->traits & TRAIT_COMPILES
             ? toolchain_real_tool(tester->setup.toolchain, command)
             : NULL;
}

struct test test_of(struct candidate candidate) {
  return (struct test){.candidate = candidate, .started = clock_seconds()};
}

// Returns the candidate's cached verdict, or VERDICT_UNKNOWN. Stores `learned` in the cache first,
// unless that is VERDICT_UNKNOWN.
static enum verdict cache_verdict(struct rejections *rejections, const struct candidate *candidate,
                                  enum verdict learned) {
  if (!rejections)
    return VERDICT_UNKNOWN;
  uintptr_t key = hash_bytes(candidate->module->data, candidate->module->length) ^
                  (uintptr_t)candidate->testcase.command;
  pthread_mutex_lock(&rejections->lock);
  if (learned)
    map_put_word(&rejections->verdicts, key, learned);
  enum verdict known = (enum verdict)map_get_word(&rejections->verdicts, key);
  pthread_mutex_unlock(&rejections->lock);
  return known;
}

static enum verdict verdict_of_problem(const struct problem *problem) {
  return problem_is_internal(problem) ? VERDICT_NOT_RUN : VERDICT_INVALID;
}

// Runs the format's own check of the candidate. If the check fails, its problem replaces the test's
// compilation.
static bool is_valid(const struct test_setup *setup, struct test *test, bool is_compiled,
                     const struct cancel *cancel) {
  struct validity_request request = {setup->toolchain,
                                     test->candidate.testcase.command,
                                     test->candidate.module,
                                     is_compiled ? &test->compilation : NULL,
                                     setup->trusts_repair,
                                     setup->run.budget,
                                     cancel};
  struct problem problem = {0};
  if (!setup->format->check_valid || setup->format->check_valid(&request, &problem))
    return true;
  compilation_free(&test->compilation);
  test->compilation.problem = problem;
  return false;
}

// A script must never see an invalid module. A compile checks most of what makes a module valid, so
// the format's own check waits until the first interest that does not compile.
static enum verdict ask_interests(const struct tester *tester, struct test *test,
                                  const struct cancel *cancel) {
  bool is_checked = false;
  for (size_t i = 0; i < tester->interests->all.count; i++) {
    const struct interest *interest = tester->interests->all.items[i];
    if (!is_checked && !(interest->traits & TRAIT_COMPILES)) {
      is_checked = true;
      if (!is_valid(&tester->setup, test, /*is_compiled=*/i > 0, cancel))
        return verdict_of_problem(&test->compilation.problem);
    }
    enum verdict verdict = interest->check(interest, &tester->setup, test, cancel);
    if (test->compilation.problem.kind)
      return verdict_of_problem(&test->compilation.problem);
    if (verdict != VERDICT_INTERESTING) {
      test->rejected_by = interest;
      return verdict;
    }
  }
  return is_checked || is_valid(&tester->setup, test, /*is_compiled=*/true, cancel)
             ? VERDICT_INTERESTING
             : verdict_of_problem(&test->compilation.problem);
}

void tester_run(const struct tester *tester, struct test *test, struct rejections *rejections,
                const struct cancel *cancel) {
  struct candidate *candidate = &test->candidate;
  struct compilation *compilation = &test->compilation;
  // The cheap reasons to reject the candidate come first. The interests are only asked if these
  // leave the verdict unknown. A problem is there already if the caller has waited for the edit in
  // vain.
  if (compilation->problem.kind ||
      !candidate_await(candidate, &tester->setup.run.budget, cancel, &compilation->problem))
    test->verdict = verdict_of_problem(&compilation->problem);
  else if (!candidate_is_smaller(candidate))
    test->verdict = VERDICT_NOT_SMALLER;
  else if (cancel_is_fired(cancel))
    test->verdict = VERDICT_NOT_RUN;
  else
    test->verdict = cache_verdict(rejections, candidate, VERDICT_UNKNOWN);
  test->edit_seconds = clock_seconds() - test->started;
  if (!test->verdict) {
    test->verdict = ask_interests(tester, test, cancel);
    test->compile_seconds = clock_seconds() - test->started - test->edit_seconds;
    // Only these rejections are cached, as a timeout or a test that did not run may be chance.
    if (test->verdict == VERDICT_COMPILES || test->verdict == VERDICT_OTHER_FAILURE)
      cache_verdict(rejections, candidate, test->verdict);
  }
  candidate_release_child(candidate);
  // The test case outlives the test if it is kept, so it gets a copy of what the compile has shown.
  candidate->testcase.has_failure = compilation->has_failure;
  candidate->testcase.failure = failure_copy(&compilation->failure);
  candidate->testcase.processor_seconds = compilation->processor_seconds;
}

struct test tester_run_module(const struct tester *tester, const struct command *command,
                              const struct text *module, const struct cancel *cancel) {
  struct test test = test_of(candidate_of_module(command, module));
  tester_run(tester, &test, NULL, cancel);
  return test;
}

char *test_describe(const struct tester *tester, const struct test *test) {
  if (test->compilation.problem.kind)
    return problem_describe(&test->compilation.problem, NULL);
  if (test->verdict == VERDICT_TIMED_OUT)
    return xformat("still running after %g s", tester->setup.run.budget.seconds);
  if (test->rejected_by)
    return test->rejected_by->explain(test->rejected_by, test);
  return test->compilation.has_failure ? xformat("fails\n%s", test->compilation.failure.message)
         : test->verdict == VERDICT_INTERESTING ? xstrdup("compiles")
                                                : xstrdup("the test was stopped");
}

void test_free(struct test *test) {
  candidate_free(&test->candidate);
  compilation_free(&test->compilation);
  replace_string(&test->objection, NULL);
}
