// The compiler fails as the oracle asks, and as the input did.
#include "interest/interest.h"
#include "protocol/guards.h"

struct failure_interest {
  struct interest base;
  struct failure_wish wish;
};

static const char *unmet_condition(const struct interest *interest, const struct test *test) {
  const struct oracle *oracle = ((const struct failure_interest *)interest)->wish.oracle;
  const struct compilation *compilation = &test->compilation;
  return oracle ? oracle_unmet(oracle, &compilation->failure, &compilation->result.diagnostics)
                : NULL;
}

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct failure_wish *wish = &((const struct failure_interest *)interest)->wish;
  test->compilation = compiler_run(&setup->compiler, &test->candidate, &setup->options, cancel);
  const struct failure *failure = &test->compilation.failure;
  if (!test->compilation.has_failure)
    return VERDICT_COMPILES;
  if (test->compilation.result.kind == PROCESS_TIMED_OUT && setup->must_end)
    return VERDICT_TIMED_OUT;
  if ((failure->kind != FAILURE_HANG || wish->counts_hangs) && !unmet_condition(interest, test) &&
      (!setup->expected || setup->is_same(setup->expected, failure)))
    return VERDICT_KEEPS;
  return failure->kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
}

static char *explain(const struct interest *interest, const struct test *test) {
  if (!test->compilation.has_failure)
    return xstrdup("compiles");
  const char *unmet = unmet_condition(interest, test), *message = test->compilation.failure.message;
  return unmet ? xformat("fails, but the failure does not %s\n%s", unmet, message)
               : xformat("fails in another way\n%s", message);
}

static unsigned guards(const struct interest *interest, const struct testcase *start) {
  return interest->traits & TRAIT_HOLDS_SIGNATURE ? start->failure.guards | GUARD_MEANING : 0;
}

struct interest *interest_in_failure(struct failure_wish wish) {
  struct failure_interest *interest = xcalloc(1, sizeof *interest);
  unsigned traits = TRAIT_COMPILES | TRAIT_WANTS_FAILURE |
                    (wish.holds_signature ? TRAIT_HOLDS_SIGNATURE : 0) |
                    (wish.reads_past_first_error ? TRAIT_READS_DIAGNOSTICS : 0);
  *interest = (struct failure_interest){{traits, check, explain, .guards = guards}, wish};
  return &interest->base;
}
