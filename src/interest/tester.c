#include "interest/tester.h"

#include "compiler/shortcuts.h"
#include "support/clock.h"

#include <stdlib.h>

void interests_add(struct interests *interests, struct interest *interest) {
  ARRAY_PUSH(interests->all, interest);
  interests->traits |= interest->traits;
}

unsigned interests_guards(const struct interests *interests, const struct testcase *start) {
  unsigned guards = 0;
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

struct tester tester_without_shortcuts(const struct tester *tester) {
  struct tester plain = *tester;
  plain.setup.options.shortcuts = (struct shortcuts){0};
  return plain;
}

struct tester tester_with_compiler(const struct tester *tester, struct compiler compiler) {
  struct tester other = tester_without_shortcuts(tester);
  if (compiler.kind->is_engine != tester->setup.compiler.kind->is_engine)
    other.setup.is_same = failure_alike;
  other.setup.compiler = compiler;
  return other;
}

struct test test_of(struct candidate candidate) {
  return (struct test){.candidate = candidate, .started = clock_seconds()};
}

// Notes `learned` unless it is VERDICT_UNKNOWN, and returns what is known.
static enum verdict recall(struct rejections *rejections, const struct candidate *candidate,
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
  return problem_is_ours(problem) ? VERDICT_NOT_RUN : VERDICT_INVALID;
}

static enum verdict ask_interests(const struct tester *tester, struct test *test,
                                  const struct cancel *cancel) {
  for (size_t i = 0; i < tester->interests->all.count; i++) {
    const struct interest *interest = tester->interests->all.items[i];
    enum verdict verdict = interest->check(interest, &tester->setup, test, cancel);
    if (test->compilation.problem.kind)
      return verdict_of_problem(&test->compilation.problem);
    if (verdict != VERDICT_KEEPS) {
      test->rejected_by = interest;
      return verdict;
    }
  }
  return VERDICT_KEEPS;
}

void tester_run(const struct tester *tester, struct test *test, struct rejections *rejections,
                const struct cancel *cancel) {
  struct candidate *candidate = &test->candidate;
  struct compilation *compilation = &test->compilation;
  if (!candidate_await(candidate, edit_deadline(&tester->setup.options.limits), cancel,
                       &compilation->problem))
    test->verdict = verdict_of_problem(&compilation->problem);
  else if (!candidate_is_smaller(candidate))
    test->verdict = VERDICT_NOT_SMALLER;
  else if (cancel_is_fired(cancel))
    test->verdict = VERDICT_NOT_RUN;
  else
    test->verdict = recall(rejections, candidate, VERDICT_UNKNOWN);
  test->edit_seconds = clock_seconds() - test->started;
  if (!test->verdict) {
    test->verdict = ask_interests(tester, test, cancel);
    test->compile_seconds = clock_seconds() - test->started - test->edit_seconds;
    if (test->verdict == VERDICT_COMPILES || test->verdict == VERDICT_OTHER_FAILURE)
      recall(rejections, candidate, test->verdict);
  }
  job_close(&candidate->job);
  candidate->testcase.has_failure = compilation->has_failure;
  candidate->testcase.failure = failure_copy(&compilation->failure);
  candidate->testcase.faults_at_null = compilation->faults_at_null;

  candidate->testcase.processor_seconds = compilation->processor_seconds;
}

struct test tester_run_module(const struct tester *tester, const struct command *command,
                              const struct text *module, const struct cancel *cancel) {
  struct test test = test_of(candidate_of_module(command, module));
  tester_run(tester, &test, NULL, cancel);
  // A child that skips the stack dump cannot say where it crashed.
  const struct failure *failure = &test.compilation.failure;
  bool needs_dump = test.verdict == VERDICT_NOT_RUN ||
                    (test.compilation.has_failure && failure->kind != FAILURE_HANG &&
                     !failure_is_known_by_message(failure->kind));
  if (!tester->setup.options.shortcuts.skips_stack_dump || !needs_dump || cancel_is_fired(cancel))
    return test;
  struct tester dumping = *tester;
  dumping.setup.options.shortcuts.skips_stack_dump = false;
  test_free(&test);
  return tester_run_module(&dumping, command, module, cancel);
}

char *test_describe(const struct tester *tester, const struct test *test) {
  if (test->compilation.problem.kind)
    return problem_describe(&test->compilation.problem, NULL);
  if (test->verdict == VERDICT_TIMED_OUT)
    return xformat("still running after %g s", tester->setup.options.limits.timeout_seconds);
  if (test->rejected_by)
    return test->rejected_by->explain(test->rejected_by, test);
  return test->compilation.has_failure    ? xformat("fails\n%s", test->compilation.failure.message)
         : test->verdict == VERDICT_KEEPS ? xstrdup("compiles")
                                          : xstrdup("the test was stopped");
}

void test_free(struct test *test) {
  candidate_free(&test->candidate);
  compilation_free(&test->compilation);
  replace_string(&test->objection, NULL);
}
