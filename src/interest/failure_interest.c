// Implements the usual interest: the compiler fails as the oracle asks, and in the same way as on
// the input.
#include "diagnostics/failure.h"
#include "interest/interest.h"
#include "oracle/oracle.h"
#include "process/cancel.h"
#include "protocol/guards.h"
#include "search/search_host.h"
#include "toolchain/run.h"
#include "toolchain/testcase.h"
#include "toolchain/toolchain.h"

struct failure_interest {
  struct interest base;
  struct failure_options asked;
};

// Returns the user's condition that the test's failure does not meet, in words, or NULL if it meets
// them all.
static const char *unmet_condition(const struct interest *interest, const struct test *test) {
  const struct oracle *oracle = ((const struct failure_interest *)interest)->asked.oracle;
  const struct compilation *compilation = &test->compilation;
  return oracle ? oracle_unmet(oracle, &compilation->failure, &compilation->result.diagnostics)
                : NULL;
}

// Whether the failure is the one to keep. Any failure will do if none is expected. A probe compares
// loosely, which is without stack frames and other details that change with the release or the
// flags. So does a search for a crash of the IR verifier, which has walked into a value that some
// pass has freed: its frames change with the contents of the heap, and say nothing of the cause.
static bool is_expected(const struct test_setup *setup, const struct failure *failure) {
  const struct failure *expected = setup->run.expected;
  return !expected || (setup->compares_loosely || failure_crashes_ir_verifier(expected)
                           ? failure_alike(expected, failure)
                           : failure_matches(expected, failure));
}

// Compiles the candidate, and keeps it if its failure meets the oracle and is the expected one.
static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  const struct failure_options *asked = &((const struct failure_interest *)interest)->asked;
  test->compilation = toolchain_run(setup->toolchain, &test->candidate, &setup->run, cancel);
  const struct failure *failure = &test->compilation.failure;
  if (!test->compilation.has_failure)
    return VERDICT_COMPILES;
  // A compiler may print the right failure and then run on, which would make a poor result.
  if (test->compilation.result.kind == PROCESS_TIMED_OUT && setup->must_end)
    return VERDICT_TIMED_OUT;
  // Any slow compile looks like a hang, so a hang is only kept if the options count it as a
  // failure.
  if ((failure->kind != FAILURE_HANG || asked->counts_hangs) && !unmet_condition(interest, test) &&
      is_expected(setup, failure))
    return VERDICT_INTERESTING;
  return failure->kind == FAILURE_HANG ? VERDICT_TIMED_OUT : VERDICT_OTHER_FAILURE;
}

// Says why check() has rejected the test.
static char *explain(const struct interest *interest, const struct test *test) {
  if (!test->compilation.has_failure)
    return xstrdup("compiles");
  const char *unmet = unmet_condition(interest, test), *message = test->compilation.failure.message;
  return unmet ? xformat("fails, but the failure does not %s\n%s", unmet, message)
               : xformat("fails in another way\n%s", message);
}

// Returns what edits must leave alone to stay with the input's bug. Beside the failure's own
// guards, GUARD_MEANING keeps edits from adding invalid code, which could give the same message for
// another reason. Nothing is guarded if any failure will do.
static unsigned guards(const struct interest *interest, const struct testcase *start) {
  return interest->traits & TRAIT_HOLDS_SIGNATURE ? start->failure.guards | GUARD_MEANING : 0;
}

struct interest *interest_in_failure(struct failure_options asked) {
  struct failure_interest *interest = xcalloc(1, sizeof *interest);
  unsigned traits = TRAIT_COMPILES | TRAIT_WANTS_FAILURE |
                    (asked.holds_signature ? TRAIT_HOLDS_SIGNATURE | TRAIT_HOLDS_CURES : 0) |
                    (asked.reads_past_first_error ? TRAIT_READS_DIAGNOSTICS : 0);
  *interest = (struct failure_interest){{traits, check, explain, .guards = guards}, asked};
  return &interest->base;
}
