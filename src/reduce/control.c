#include "reduce/control.h"

#include <string.h>

static struct candidate candidate_without(struct session *session, const struct command *command,
                                          const struct list *shapes, enum child_use use) {
  FREED_BY(site_listing_free) struct site_listing listing = {0};
  FREED_BY(list_free) struct list labels = {0};
  FREED_ITEMS ARRAY(struct site_range) ranges = {0};
  session_list(session, DERIVE_WITHOUT_OPERATIONS, &listing);
  site_listing_labels(&listing, &labels);
  for (uint32_t site = 0; site < labels.count; site++)
    if (list_contains(shapes, labels.items[site]))
      ARRAY_PUSH(ranges, (struct site_range){site, site + 1});
  return ranges.count ? candidate_of_edit(command, session, use, DERIVE_WITHOUT_OPERATIONS,
                                          ranges.items, ranges.count)
                      : candidate_of_session(command, session);
}

enum control control_run(struct session *session, const struct tester *tester,
                         const struct testcase *origin, const struct list *shapes,
                         struct testcase *rest) {
  struct session_module module = {
      origin->module, .load = {.is_printed = true, .is_measured = true, .facts = origin->facts}};
  if (!session_load(session, &module, NULL))
    return CONTROL_UNTESTED;
  // A later function may fail with the same message, and only the stack dump tells them apart.
  struct tester asking = *tester;
  struct shortcuts *shortcuts = &asking.setup.options.shortcuts;
  FREED_BY(test_free) struct test whole = test_of(candidate_of_session(origin->command, session));
  if (origin->facts.functions > 1) {
    shortcuts->skips_stack_dump = shortcuts->reuses_children = false;
    tester_run(&asking, &whole, NULL, session->cancel);
  }
  FREED_BY(test_free)
  struct test test = test_of(candidate_without(
      session, origin->command, shapes, shortcuts->reuses_children ? CHILD_REUSED : CHILD_FRESH));
  tester_run(&asking, &test, NULL, session->cancel);
  if (test.verdict == VERDICT_NOT_RUN || test.verdict == VERDICT_INVALID)
    return CONTROL_UNTESTED;
  if (test.verdict != VERDICT_KEEPS ||
      (whole.verdict == VERDICT_KEEPS &&
       strcmp(whole.compilation.failure.function, test.compilation.failure.function) != 0))
    return CONTROL_CURED;
  if (rest)
    *rest = testcase_copy(test.candidate.session ? origin : &test.candidate.testcase);
  return CONTROL_STILL_FAILS;
}
