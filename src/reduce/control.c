#include "reduce/control.h"

#include <string.h>

static struct candidate candidate_without(struct domain *domain, const struct list *shapes,
                                          enum child_use use) {
  FREED_BY(list_free) struct list labels = {0};
  FREED_ITEMS ARRAY(struct site_range) ranges = {0};
  domain_count_sites(domain, DERIVE_WITHOUT_OPERATIONS, &labels);
  for (uint32_t site = 0; site < labels.count; site++)
    if (list_contains(shapes, labels.items[site]))
      ARRAY_PUSH(ranges, (struct site_range){site, site + 1});
  struct trial trial = {.pass = DERIVE_WITHOUT_OPERATIONS, ranges.items, ranges.count};
  return ranges.count ? domain->make(domain, &trial, use) : domain->unchanged(domain);
}

// A later function may fail with the same message, and only the stack dump tells them apart.
static bool fails_elsewhere(struct domain *domain, const struct tester *tester,
                            const struct list *shapes, const struct cancel *cancel) {
  struct tester dumping = *tester;
  struct shortcuts *shortcuts = &dumping.setup.options.shortcuts;
  shortcuts->skips_stack_dump = shortcuts->reuses_children = false;
  FREED_BY(test_free) struct test whole = test_of(domain->unchanged(domain));
  FREED_BY(test_free) struct test rest = test_of(candidate_without(domain, shapes, CHILD_FRESH));
  tester_run(&dumping, &whole, NULL, cancel);
  tester_run(&dumping, &rest, NULL, cancel);
  return whole.verdict == VERDICT_KEEPS && rest.verdict == VERDICT_KEEPS &&
         strcmp(whole.compilation.failure.function, rest.compilation.failure.function) != 0;
}

enum control control_run(struct baseline *baseline, const struct tester *tester,
                         const struct testcase *origin, const struct list *shapes,
                         struct testcase *rest) {
  const struct cancel *cancel = baseline->session.cancel;
  FREED_BY(domain_free) struct domain *domain = baseline_domain(baseline, &no_edit_policy);
  FREED char *error = NULL;
  if (!domain->set_current(domain, origin, &error))
    return CONTROL_UNTESTED;
  enum child_use use = tester->setup.options.shortcuts.reuses_children ? CHILD_REUSED : CHILD_FRESH;
  FREED_BY(test_free) struct test test = test_of(candidate_without(domain, shapes, use));
  tester_run(tester, &test, NULL, cancel);
  if (test.verdict == VERDICT_NOT_RUN || test.verdict == VERDICT_INVALID)
    return CONTROL_UNTESTED;
  bool is_edited = test.candidate.testcase.module.data;
  if (test.verdict != VERDICT_KEEPS ||
      (is_edited && origin->facts.functions > 1 && fails_elsewhere(domain, tester, shapes, cancel)))
    return CONTROL_CURED;
  if (rest)
    *rest = testcase_copy(is_edited ? &test.candidate.testcase : origin);
  return CONTROL_STILL_FAILS;
}
