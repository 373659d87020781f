// --keep-abi: a host program can still launch the kernels. The edits see to that, so no test must.
#include "interest/interest.h"
#include "protocol/guards.h"

static enum verdict check(const struct interest *interest, const struct test_setup *setup,
                          struct test *test, const struct cancel *cancel) {
  (void)interest, (void)setup, (void)test, (void)cancel;
  return VERDICT_KEEPS;
}

static unsigned guards(const struct interest *interest, const struct testcase *start) {
  (void)interest, (void)start;
  return GUARD_PARAMETERS | GUARD_KERNEL_NAMES | GUARD_LAUNCH | GUARD_OCCUPANCY | GUARD_FEATURES |
         GUARD_MEANING;
}

struct interest *interest_in_abi(void) {
  struct interest *interest = xcalloc(1, sizeof *interest);
  *interest = (struct interest){TRAIT_NEEDS_IR, check, .guards = guards};
  return interest;
}
